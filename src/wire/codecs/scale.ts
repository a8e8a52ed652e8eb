import type { FieldSpec } from '../../game/schema/field.js';
import { type BitReader, type BitWriter, WireError } from './bits.js';

const TURN = 2 * Math.PI;

/** Turns a quantised field's values into whole steps and back. */
export class Scale {
  readonly #step: number;
  /** Steps per unit, when that is whole: dividing by 10 gives 0.3 where multiplying by 0.1 does not. */
  readonly #perUnit: number = 0;
  /** The steps in a full turn, for an angle. */
  readonly #turn: number = 0;
  readonly #min: number = -Infinity;
  readonly #max: number = Infinity;
  /** Whole values are written as their distance from here. */
  readonly #origin: number = 0;
  readonly #order: number;

  /** The scale of a field, if it is quantised. `usual` is the range that its values mostly lie in. */
  static of(spec: FieldSpec, usual?: readonly [number, number]): Scale | undefined {
    return spec.kind === 'angle' || (spec.kind === 'number' && spec.step) ? new Scale(spec, usual) : undefined;
  }

  private constructor(spec: FieldSpec & { kind: 'angle' | 'number' }, usual?: readonly [number, number]) {
    let spread = 16;
    if (spec.kind === 'angle') {
      this.#turn = spec.steps;
      this.#step = TURN / spec.steps;
      spread = spec.steps;
    } else {
      this.#step = spec.step ?? 1;
      this.#perUnit = Number.isInteger(1 / this.#step) ? 1 / this.#step : 0;
      this.#min = spec.min ?? -Infinity;
      this.#max = spec.max ?? Infinity;
      const [low, high] = (usual ?? [this.#min, this.#max]).map((bound) => this.toSteps(bound));
      if (Math.max(-low, high) < 2 ** 48 && high - low < 2 ** 30) {
        this.#origin = Math.floor((low + high) / 2);
        spread = high - low;
      }
    }
    this.#order = Math.max(0, 31 - Math.clz32(spread));
  }

  toSteps(value: number): number {
    if (this.#turn) return this.wrap(Math.round((value % TURN) / this.#step));
    return Math.round(this.#perUnit ? value * this.#perUnit : value / this.#step) + 0;
  }

  fromSteps(steps: number): number {
    return Math.min(this.#max, Math.max(this.#min, this.#perUnit ? steps / this.#perUnit : steps * this.#step));
  }

  /** For an angle, the equal count of steps nearest to zero. */
  wrap(steps: number): number {
    return this.#turn ? steps - this.#turn * Math.floor(steps / this.#turn + 0.5) + 0 : steps;
  }

  write(out: BitWriter, steps: number): void {
    out.int(steps - this.#origin, this.#order);
  }

  read(source: BitReader): number {
    const steps = this.wrap(source.int(this.#order) + this.#origin);
    if (!this.#turn && (steps < this.toSteps(this.#min) || steps > this.toSteps(this.#max))) {
      throw new WireError(`${steps * this.#step} is outside the range ${this.#min} to ${this.#max}`);
    }
    return steps;
  }
}
