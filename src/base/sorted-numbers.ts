/** A set of numbers, in ascending order. A change moves those behind it, which for tens of thousands costs less than a tree. */
export class SortedNumbers {
  private readonly sorted: number[];

  constructor(distinct: Iterable<number> = []) {
    this.sorted = Array.from(Float64Array.from(distinct).sort());
  }

  get values(): readonly number[] {
    return this.sorted;
  }

  /** Where the number is, or would be. */
  private placeOf(value: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.sorted[middle] < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  add(value: number): void {
    const place = this.placeOf(value);
    if (this.sorted[place] !== value) this.sorted.splice(place, 0, value);
  }

  delete(value: number): void {
    const place = this.placeOf(value);
    if (this.sorted[place] === value) this.sorted.splice(place, 1);
  }
}
