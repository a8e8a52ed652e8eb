import { BitReader, BitWriter, WireError } from '../wire/codecs/bits.js';

/** The most that a datagram may hold, with all that its carrier adds. */
export const MAX_DATAGRAM_BYTES = 1200;
/** What is left for a packet's chunks, after the carrier's header and tag and the packet's own fields. */
export const CHUNK_ROOM = 1136;
/** The most that the fields of one chunk take beside its bytes. */
export const CHUNK_OVERHEAD = 16;
export const TOKEN_BYTES = 8;

/** One piece of a message. Chunks are numbered from 0 in each direction, and delivered in that order. */
export interface Chunk {
  readonly index: number;
  readonly last: boolean;
  readonly text: boolean;
  readonly bytes: Uint8Array;
}

export interface Ack {
  /** The highest packet number received, and how long ago that was. */
  readonly newest: number;
  readonly delayMs: number;
  /** Bit `i` is set if packet `newest - 1 - i` was received. */
  readonly before: number;
  /** How many chunks have been received with none missing among them. */
  readonly delivered: number;
}

export type Packet =
  | {
      readonly kind: 'data';
      readonly wantsAck: boolean;
      readonly ack: Ack | undefined;
      readonly chunks: readonly Chunk[];
    }
  | { readonly kind: 'challenge' | 'response'; readonly token: Uint8Array }
  | { readonly kind: 'close'; readonly code: number; readonly reason: string };

const KINDS = ['data', 'challenge', 'response', 'close'] as const;

/** Every packet is at least as long as a challenge, so that any packet from a new address pays for one. */
const MIN_BYTES = 1 + TOKEN_BYTES;

const out = new BitWriter(MAX_DATAGRAM_BYTES);

/** The result is overwritten by the next call. */
export function encodePacket(packet: Packet): Uint8Array {
  out.bits(KINDS.indexOf(packet.kind), 2);
  if (packet.kind === 'data') {
    const { ack, chunks } = packet;
    out.flag(packet.wantsAck);
    out.flag(ack !== undefined);
    if (ack) {
      out.uint(ack.newest, 8);
      out.uint(ack.delayMs, 5);
      out.bits(ack.before >>> 16, 16);
      out.bits(ack.before & 0xffff, 16);
      out.uint(ack.delivered, 8);
    }
    out.uint(chunks.length);
    for (let i = 0; i < chunks.length; i++) {
      const { index, last, text, bytes } = chunks[i];
      if (i) out.uint(index - chunks[i - 1].index - 1);
      else out.uint(index, 8);
      out.flag(last);
      out.flag(text);
      out.bytes(bytes);
    }
  } else if (packet.kind === 'close') {
    out.bits(packet.code, 16);
    out.text([...packet.reason].slice(0, 200).join(''));
  } else out.raw(packet.token);
  out.align();
  while (out.length < MIN_BYTES) out.bits(0, 8);
  return out.borrow();
}

/** Throws a `WireError` for a malformed packet. The result shares its memory with `body`. */
export function decodePacket(body: Uint8Array): Packet {
  if (body.length < MIN_BYTES) throw new WireError('The packet is cut short');
  const source = new BitReader(body);
  const kind = KINDS[source.bits(2)];
  if (kind === 'close') return { kind, code: source.bits(16), reason: source.text() };
  if (kind !== 'data') return { kind, token: body.subarray(1, MIN_BYTES) };
  const wantsAck = source.flag();
  const ack = source.flag()
    ? { newest: source.uint(8), delayMs: source.uint(5), before: source.bits(32), delivered: source.uint(8) }
    : undefined;
  const chunks: Chunk[] = [];
  for (let left = source.uint(); left > 0; left--) {
    const index = chunks.length ? chunks[chunks.length - 1].index + 1 + source.uint() : source.uint(8);
    chunks.push({ index, last: source.flag(), text: source.flag(), bytes: source.bytes() });
  }
  return { kind, wantsAck, ack, chunks };
}

/** A packet's number takes six bytes, so a link would need centuries to use them up. */
export const NUMBER_BYTES = 6;

export function writeNumber(target: Uint8Array, at: number, number: number): void {
  for (let i = NUMBER_BYTES - 1, rest = number; i >= 0; i--, rest /= 256) target[at + i] = rest;
}

export function readNumber(source: Uint8Array, at: number): number {
  let number = 0;
  for (let i = 0; i < NUMBER_BYTES; i++) number = number * 256 + source[at + i];
  return number;
}
