import { WireError } from '../codecs/bits.js';

// A browser tells a page nothing of a message until all of it has come. So a long one travels as pieces, each of which
// shows that the server is there, and how far the message has got.

/** The first byte of a piece of a binary message. That of a piece of text is one more. */
export const PIECE = 0xfc;
/** A line of 3 kB/s still brings a piece before a client gives up on it. */
export const PIECE_BYTES = 2 ** 14;
/** The first byte, and the length of the whole message in 32 bits. */
const HEAD_BYTES = 5;
export const MAX_WHOLE_BYTES = 2 ** 28;

export function* piecesOf(message: string | Uint8Array): Generator<Uint8Array> {
  const isText = typeof message === 'string';
  const whole = isText ? new TextEncoder().encode(message) : message;
  for (let at = 0; at < whole.length; at += PIECE_BYTES) {
    const part = whole.subarray(at, at + PIECE_BYTES);
    const piece = new Uint8Array(HEAD_BYTES + part.length);
    piece[0] = isText ? PIECE + 1 : PIECE;
    new DataView(piece.buffer).setUint32(1, whole.length);
    piece.set(part, HEAD_BYTES);
    yield piece;
  }
}

/** Joins pieces. Those of one message follow each other, with nothing between. */
export class Pieces {
  #whole: Uint8Array | undefined;
  received = 0;
  total = 0;

  /** Returns the message that this piece completes. */
  add(piece: Uint8Array): string | Uint8Array | undefined {
    const part = piece.subarray(HEAD_BYTES);
    this.total = part.length && new DataView(piece.buffer, piece.byteOffset).getUint32(1);
    if (!this.#whole) this.received = 0;
    if (
      !part.length ||
      this.received + part.length > (this.#whole?.length ?? this.total) ||
      this.total > MAX_WHOLE_BYTES
    )
      throw new WireError('A piece does not fit');
    const whole = (this.#whole ??= new Uint8Array(this.total));
    whole.set(part, this.received);
    this.received += part.length;
    if (this.received < whole.length) return undefined;
    this.#whole = undefined;
    return piece[0] === PIECE ? whole : new TextDecoder().decode(whole);
  }
}
