import { Encoder } from 'cbor-x';
import { Rope } from '../../base/rope.js';
import { ownWork } from '../engine/own-work.js';
import { JournalError } from './record-checks.js';

const cbor = new Encoder({ useRecords: false, mapsAsObjects: true, copyBuffers: true });

/** The first byte of a string of bytes whose length takes four more. */
const LONG_BYTES = 0x5a;
const MAP_TYPE = 5;

/** Plain CBOR, in which a `Map` has tag 259. */
export function encodeStored(value: unknown): Uint8Array {
  // The encoder hands out pieces of one large buffer, all of which would cross a pipe or a thread with any piece.
  return ownWork(() => new Uint8Array(cbor.encode(value)));
}

/** The result is a piece of the encoder's buffer, to be copied at once. */
export const borrowEncoded = (value: unknown): Uint8Array => cbor.encode(value);

/**
 * Encodes an object with one more field, `bytes`, which is these pieces joined. The encoder would copy them three
 * times, and keep a buffer of their size for good.
 */
export function encodeWithBytes(fields: object, pieces: readonly Uint8Array[]): Rope {
  const start = encodeStored({ ...fields, bytes: null }).subarray(0, -1);
  const head = Uint8Array.of(LONG_BYTES, 0, 0, 0, 0);
  new DataView(head.buffer).setUint32(1, new Rope(pieces).length);
  return new Rope([start, head, ...pieces]);
}

export function decodeStored<Value>(bytes: Uint8Array): Value {
  try {
    return ownWork(() => cbor.decode(bytes));
  } catch (cause) {
    throw new JournalError('A stored value is damaged: it is not CBOR', { cause });
  }
}

export const holdsObject = (bytes: Uint8Array): boolean => bytes[0] >> 5 === MAP_TYPE;
