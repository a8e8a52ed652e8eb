/** How many of something each key holds just now. A key that holds none takes no room. */
export class Counts {
  private readonly counts = new Map<string, number>();

  of(key: string | undefined): number {
    return key === undefined ? 0 : (this.counts.get(key) ?? 0);
  }

  /** The result takes it away again. Nothing is counted without a key. */
  add(key: string | undefined): () => void {
    if (key === undefined) return () => {};
    this.counts.set(key, this.of(key) + 1);
    return () => void (this.of(key) > 1 ? this.counts.set(key, this.of(key) - 1) : this.counts.delete(key));
  }
}
