import { WireError } from '../wire/codecs/bits.js';
import { type Chunk, MAX_DATAGRAM_BYTES } from './packet.js';

export type Message = string | Uint8Array;

/** A sender keeps within this many chunks of the oldest that is missing. */
export const CHUNK_WINDOW = 1024;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

function joined(pieces: readonly Uint8Array[], length: number): Uint8Array {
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
  /** What the chunks that wait for an earlier one count for. */
  earlyBytes = 0;
  readonly #early = new Map<number, Chunk>();
  readonly #pieces: Uint8Array[] = [];
  #length = 0;
  readonly #maxMessageBytes: number;

  constructor(maxMessageBytes: number) {
    this.#maxMessageBytes = maxMessageBytes;
  }

  /** Returns the messages that these chunks complete, which may share their memory. What has to wait is copied. */
  take(chunks: readonly Chunk[]): Message[] {
    const early = this.#early;
    const messages: Message[] = [];
    for (const chunk of chunks) {
      const { index } = chunk;
      if (index >= this.delivered + CHUNK_WINDOW) throw new WireError('A chunk is too far ahead');
      if (index > this.delivered) early.set(index, { ...chunk, bytes: new Uint8Array(chunk.bytes) });
      for (let next = index === this.delivered && chunk; next; next = early.get(++this.delivered) ?? false) {
        if (early.size) early.delete(next.index);
        this.#join(next, messages);
      }
    }
    this.earlyBytes = early.size * MAX_DATAGRAM_BYTES;
    return messages;
  }

  #join({ bytes, last, text }: Chunk, messages: Message[]): void {
    if (!last && !bytes.length) throw new WireError('A chunk is empty');
    this.#length += bytes.length;
    if (this.#length > this.#maxMessageBytes)
      throw new WireError(`A message is longer than ${this.#maxMessageBytes} bytes`);
    if (!last) return void this.#pieces.push(new Uint8Array(bytes));
    const whole = this.#pieces.length ? joined([...this.#pieces.splice(0), bytes], this.#length) : bytes;
    messages.push(text ? utf8.decode(whole) : whole);
    this.#length = 0;
  }
}
