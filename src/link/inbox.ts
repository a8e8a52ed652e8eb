import { WireError } from '../wire/codecs/bits.js';
import type { Chunk } from './packet.js';

export type Message = string | Uint8Array;

/** A sender keeps within this many chunks of the oldest that is missing. */
export const CHUNK_WINDOW = 1024;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

function joined(pieces: readonly Uint8Array[], length: number): Uint8Array {
  if (pieces.length === 1) return pieces[0];
  const whole = new Uint8Array(length);
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** Puts chunks in order, once each, and joins them into messages. */
export class Inbox {
  delivered = 0;
  readonly #early = new Map<number, Chunk>();
  #pieces: Uint8Array[] = [];
  #length = 0;
  readonly #maxMessageBytes: number;

  constructor(maxMessageBytes: number) {
    this.#maxMessageBytes = maxMessageBytes;
  }

  /** Whether a chunk is missing before some that have come. */
  get hasGap(): boolean {
    return this.#early.size > 0;
  }

  /** Returns the messages that these chunks complete. */
  take(chunks: readonly Chunk[]): Message[] {
    for (const chunk of chunks) {
      if (chunk.index >= this.delivered + CHUNK_WINDOW) throw new WireError('A chunk is too far ahead');
      if (chunk.index >= this.delivered) this.#early.set(chunk.index, chunk);
    }
    const messages: Message[] = [];
    for (let chunk = this.#early.get(this.delivered); chunk; chunk = this.#early.get(this.delivered)) {
      this.#early.delete(this.delivered++);
      if (!chunk.last && !chunk.bytes.length) throw new WireError('A chunk is empty');
      this.#length += chunk.bytes.length;
      if (this.#length > this.#maxMessageBytes)
        throw new WireError(`A message is longer than ${this.#maxMessageBytes} bytes`);
      // A piece that waits is copied, or a few bytes could keep a whole packet alive.
      this.#pieces.push(chunk.last ? chunk.bytes : new Uint8Array(chunk.bytes));
      if (!chunk.last) continue;
      const bytes = joined(this.#pieces, this.#length);
      messages.push(chunk.text ? utf8.decode(bytes) : bytes);
      this.#pieces = [];
      this.#length = 0;
    }
    return messages;
  }
}
