import { Encoder } from 'cbor-x';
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
export function encodeWithBytes(fields: object, pieces: readonly Uint8Array[]): Uint8Array {
  const start = encodeStored({ ...fields, bytes: null }).subarray(0, -1);
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const data = new Uint8Array(start.length + 5 + length);
  data.set(start);
  data[start.length] = LONG_BYTES;
  new DataView(data.buffer).setUint32(start.length + 1, length);
  let at = start.length + 5;
  for (const piece of pieces) {
    data.set(piece, at);
    at += piece.length;
  }
  return data;
}

export function decodeStored<Value>(bytes: Uint8Array): Value {
  try {
    return ownWork(() => cbor.decode(bytes));
  } catch (cause) {
    throw new JournalError('A stored value is damaged: it is not CBOR', { cause });
  }
}

export const holdsObject = (bytes: Uint8Array): boolean => bytes[0] >> 5 === MAP_TYPE;
