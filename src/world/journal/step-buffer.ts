import type { Schema } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { Step } from '../engine/step.js';
import { borrowEncoded } from './cbor.js';
import { INPUT, TICK } from './record-checks.js';

/** A step, or the state hash after the step before it. */
export type JournalEntry = Step | number;

/** The first byte of a CBOR value, less the size of its number. */
const Type = { whole: 0x00, negative: 0x20, list: 0x80 } as const;
const [FALSE, TRUE, FLOAT] = [0xf4, 0xf5, 0xfb];
/** The most that the start of a value takes. This much is left free before the entries, for their count. */
const HEAD_BYTES = 5;
const FIRST_BYTES = 64;
const MAX_KEPT_BYTES = 64 * 1024;

const NO_BYTES = new Uint8Array(0);
const float = new DataView(new ArrayBuffer(8));

/**
 * A record of steps, which is encoded as it grows. Ticks, inputs and hashes are written here by hand: keeping steps as
 * objects for the library to encode later took a third more time in a host of small worlds.
 */
export class StepBuffer {
  count = 0;
  private bytes = NO_BYTES;
  private end = HEAD_BYTES;
  private readonly controls: readonly string[];

  constructor(private readonly schema: Schema) {
    this.controls = Object.keys(schema.controls ?? {});
  }

  add(entry: JournalEntry): void {
    if (typeof entry === 'number' || entry.skipsLeave) this.value(entry);
    else if (entry.kind === 'tick') {
      this.head(Type.list, 1 + entry.controls.size);
      this.value(TICK);
      for (const [player, payload] of entry.controls) {
        this.head(Type.list, 1 + this.controls.length);
        this.value(player);
        this.values(this.controls, payload);
      }
    } else if (entry.kind === 'input') {
      const { inputs } = this.schema;
      const fields = Object.keys(inputs[entry.name]);
      this.head(Type.list, 3 + fields.length);
      this.value(INPUT);
      this.value(entry.player);
      this.value(Object.keys(inputs).indexOf(entry.name));
      this.values(fields, entry.payload);
    } else this.value(entry);
    this.count++;
  }

  /** The record as it would be with these further entries. */
  encodedWith(more: readonly JournalEntry[]): Uint8Array {
    const { count, end } = this;
    for (const entry of more) this.add(entry);
    const data = this.encoded();
    this.count = count;
    this.end = end;
    return data;
  }

  take(): Uint8Array {
    const data = this.encoded();
    this.clear();
    return data;
  }

  clear(): void {
    this.count = 0;
    this.end = HEAD_BYTES;
    if (this.bytes.length > MAX_KEPT_BYTES) this.bytes = NO_BYTES;
  }

  private encoded(): Uint8Array {
    const { count, end } = this;
    const start = HEAD_BYTES - (count < 24 ? 1 : count < 2 ** 8 ? 2 : count < 2 ** 16 ? 3 : 5);
    this.end = start;
    this.head(Type.list, count);
    this.end = end;
    return this.bytes.slice(start, end);
  }

  private reserve(length: number): Uint8Array {
    if (this.end + length <= this.bytes.length) return this.bytes;
    const grown = new Uint8Array(Math.max(FIRST_BYTES, 2 * (this.end + length)));
    grown.set(this.bytes);
    this.bytes = grown;
    return grown;
  }

  private head(type: number, number: number): void {
    const bytes = this.reserve(HEAD_BYTES);
    const size = number < 24 ? 0 : number < 2 ** 8 ? 1 : number < 2 ** 16 ? 2 : 4;
    let { end } = this;
    bytes[end++] = type | (size ? 24 + (size >> 1) : number);
    for (let shift = 8 * (size - 1); shift >= 0; shift -= 8) bytes[end++] = number >>> shift;
    this.end = end;
  }

  private values(names: readonly string[], payload: Payload): void {
    for (const name of names) this.value(payload[name]);
  }

  private value(value: unknown): void {
    if (typeof value === 'number') this.number(value);
    else if (typeof value === 'boolean') this.reserve(1)[this.end++] = value ? TRUE : FALSE;
    else {
      const encoded = borrowEncoded(value);
      this.reserve(encoded.length).set(encoded, this.end);
      this.end += encoded.length;
    }
  }

  private number(value: number): void {
    if (value >>> 0 === value) this.head(Type.whole, value);
    else if (Number.isInteger(value) && value < 0 && value >= -(2 ** 32)) this.head(Type.negative, -1 - value);
    else {
      const bytes = this.reserve(9);
      float.setFloat64(0, value);
      bytes[this.end++] = FLOAT;
      for (let i = 0; i < 8; i++) bytes[this.end++] = float.getUint8(i);
    }
  }
}
