import type { Dropped, Link } from './link.js';
import { MAX_DATAGRAM_BYTES, NUMBER_BYTES, readNumber, writeNumber } from './packet.js';

// A WebRTC data channel encrypts by itself, so there a datagram is just a packet's number and its body.

/** Both ends make the channel with these settings, so that it needs no handshake of its own. */
export const CHANNEL_LABEL = 'tickwell';
export const CHANNEL_ID = 0;
/** A data channel queues what its own congestion control holds back. Past this, a packet is dropped instead. */
export const MAX_CHANNEL_BACKLOG = 64 * 1024;

export function plainDatagram(number: number, body: Uint8Array): Uint8Array<ArrayBuffer> {
  const datagram = new Uint8Array(NUMBER_BYTES + body.length);
  writeNumber(datagram, 0, number);
  datagram.set(body, NUMBER_BYTES);
  return datagram;
}

/** Returns why the datagram was dropped, if it was. */
export function receivePlain(link: Link, datagram: Uint8Array): Dropped | 'cut' | 'oversized' | undefined {
  if (datagram.length > MAX_DATAGRAM_BYTES) return 'oversized';
  if (datagram.length <= NUMBER_BYTES) return 'cut';
  const packet = link.receive(readNumber(datagram, 0), datagram.subarray(NUMBER_BYTES));
  return typeof packet === 'string' ? packet : undefined;
}
