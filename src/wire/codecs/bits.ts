/** Bytes that do not follow the wire format. */
export class WireError extends Error {}

const utf8Encoder = new TextEncoder();
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const scratch = new DataView(new ArrayBuffer(8));

/** The widest run of bits that is handled in one piece, so that shifts stay within 32 bits. */
const PIECE = 24;

/** A writer lets go of a larger buffer when it is emptied. The first frame of a very large world needs one, once. */
const MAX_KEPT_BYTES = 2 ** 23;

function bitLength(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 64 - Math.clz32(value / 2 ** 32);
}

/** Writes bits, most significant first, into a buffer that grows as needed. */
export class BitWriter {
  #buffer: Uint8Array;
  #filled = 0;
  #pending = 0;
  #pendingBits = 0;

  constructor(capacity = 256) {
    this.#buffer = new Uint8Array(capacity);
  }

  /** The count of whole bytes written. */
  get length(): number {
    return this.#filled;
  }

  #reserve(bytes: number): void {
    if (this.#filled + bytes > this.#buffer.length) this.#grow(bytes);
  }

  #grow(bytes: number): void {
    const grown = new Uint8Array(Math.max(this.#buffer.length * 2, this.#filled + bytes));
    grown.set(this.#buffer);
    this.#buffer = grown;
  }

  bits(value: number, count: number): void {
    if (count <= PIECE) this.#piece(value, count);
    else {
      this.bits(Math.floor(value / 2 ** PIECE), count - PIECE);
      this.#piece(value % 2 ** PIECE, PIECE);
    }
  }

  #piece(value: number, count: number): void {
    const pending = (this.#pending << count) | value;
    let bits = this.#pendingBits + count;
    if (bits >= 8) {
      this.#reserve(4);
      const buffer = this.#buffer;
      let filled = this.#filled;
      for (; bits >= 8; bits -= 8) buffer[filled++] = pending >> (bits - 8);
      this.#filled = filled;
    }
    this.#pending = pending & ((1 << bits) - 1);
    this.#pendingBits = bits;
  }

  flag(set: boolean): void {
    this.#piece(set ? 1 : 0, 1);
  }

  /** Exp-Golomb: small numbers are short. A higher `order` suits larger ones. */
  uint(value: number, order = 0): void {
    const shifted = value + (1 << order);
    const count = 2 * bitLength(shifted) - order - 1;
    if (count <= PIECE) this.#piece(shifted, count);
    else this.bits(shifted, count);
  }

  int(value: number, order = 0): void {
    this.uint(value > 0 ? 2 * value - 1 : 0 - 2 * value, order);
  }

  float(value: number): void {
    scratch.setFloat64(0, value);
    for (let at = 0; at < 8; at += 2) this.#piece(scratch.getUint16(at), 16);
  }

  /** Pads with zeros to the end of the byte. */
  align(): void {
    if (this.#pendingBits) this.#piece(0, 8 - this.#pendingBits);
  }

  /** Starts a new byte, and copies some bytes there. */
  raw(source: Uint8Array, start = 0, end = source.length): void {
    this.align();
    this.#reserve(end - start);
    // A loop beats `set` on short runs, for which making the subarray costs more than the copy.
    if (end - start > 64) {
      this.#buffer.set(source.subarray(start, end), this.#filled);
      this.#filled += end - start;
      return;
    }
    const buffer = this.#buffer;
    let filled = this.#filled;
    for (let i = start; i < end; i++) buffer[filled++] = source[i];
    this.#filled = filled;
  }

  /** A length, and then that many bytes. */
  bytes(source: Uint8Array): void {
    this.uint(source.length, 3);
    this.raw(source);
  }

  text(text: string): void {
    this.bytes(utf8Encoder.encode(text));
  }

  /** Empties the writer into another, as that one's `bytes`. */
  moveTo(out: BitWriter): void {
    this.align();
    out.uint(this.#filled, 3);
    out.raw(this.#buffer, 0, this.#filled);
    this.clear();
  }

  clear(): void {
    if (this.#filled > MAX_KEPT_BYTES) this.#buffer = new Uint8Array(256);
    this.#filled = 0;
    this.#pending = 0;
    this.#pendingBits = 0;
  }

  /** Empties the writer. What it returns is overwritten by the next write. */
  borrow(): Uint8Array {
    this.align();
    const written = this.#buffer.subarray(0, this.#filled);
    this.clear();
    return written;
  }

  /** Empties the writer, and returns a copy of what it held. */
  take(): Uint8Array<ArrayBuffer> {
    return this.borrow().slice();
  }
}

export class BitReader {
  /** The index of the next byte that has not been begun. */
  offset = 0;
  #pending = 0;
  #pendingBits = 0;

  constructor(readonly source: Uint8Array) {}

  get done(): boolean {
    return this.offset >= this.source.length;
  }

  #nextByte(): number {
    if (this.offset >= this.source.length) throw new WireError('The message is cut short');
    return this.source[this.offset++];
  }

  bits(count: number): number {
    return count <= PIECE ? this.#piece(count) : this.bits(count - PIECE) * 2 ** PIECE + this.#piece(PIECE);
  }

  #piece(count: number): number {
    let pending = this.#pending;
    let pendingBits = this.#pendingBits;
    for (; pendingBits < count; pendingBits += 8) pending = (pending << 8) | this.#nextByte();
    this.#pendingBits = pendingBits - count;
    this.#pending = pending & ((1 << this.#pendingBits) - 1);
    return pending >> this.#pendingBits;
  }

  flag(): boolean {
    return this.#piece(1) === 1;
  }

  uint(order = 0): number {
    let pending = this.#pending;
    let width = order + this.#pendingBits;
    for (; pending === 0 && width <= 52; width += 8) pending = this.#nextByte();
    // The bits after the first 1 stay pending, and the zeros before it have widened the number.
    const after = 31 - Math.clz32(pending);
    width -= after + 1;
    if (width > 52) throw new WireError('A number is too large');
    this.#pending = pending ^ (1 << after);
    this.#pendingBits = after;
    if (width <= PIECE) return (1 << width) - (1 << order) + this.#piece(width);
    return 2 ** width - (1 << order) + this.bits(width);
  }

  /** A count or an index, which must not be above `max`. */
  atMost(max: number, order = 0): number {
    const value = this.uint(order);
    if (value > max) throw new WireError(`Found ${value} where the most allowed is ${max}`);
    return value;
  }

  int(order = 0): number {
    const folded = this.uint(order);
    if (folded < 2 ** 30) return folded & 1 ? (folded + 1) >> 1 : 0 - (folded >> 1);
    return folded % 2 ? (folded + 1) / 2 : -folded / 2;
  }

  float(): number {
    for (let at = 0; at < 8; at += 2) scratch.setUint16(at, this.#piece(16));
    return scratch.getFloat64(0);
  }

  align(): void {
    this.#pending = 0;
    this.#pendingBits = 0;
  }

  /** Passes over what `BitWriter.bytes` wrote, and returns where the bytes start. They end at `offset`. */
  skipBytes(): number {
    const length = this.uint(3);
    this.align();
    if (length > this.source.length - this.offset) throw new WireError('The message is cut short');
    this.offset += length;
    return this.offset - length;
  }

  /** The result shares its memory with the source. */
  bytes(): Uint8Array {
    const start = this.skipBytes();
    return this.source.subarray(start, this.offset);
  }

  text(): string {
    return utf8Decoder.decode(this.bytes());
  }

  requireEnd(): void {
    if (!this.done) throw new WireError('The message has bytes left over');
  }
}
