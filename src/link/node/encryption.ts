import { createCipheriv, createDecipheriv } from 'node:crypto';
import { NUMBER_BYTES, readNumber, writeNumber } from '../packet.js';

/** The first byte of a link's datagram. UTF-8 never holds it, so the text protocol can share the port. */
export const LINK_BYTE = 0xff;
export const KEY_BYTES = 32;
const HEADER_BYTES = 1 + 4 + NUMBER_BYTES;
const TAG_BYTES = 16;
/** What sealing adds to a packet. */
export const SEAL_BYTES = HEADER_BYTES + TAG_BYTES;

const CIPHER = 'chacha20-poly1305';

/** Each direction of each link has its own key, so a packet's number is a nonce that is never used twice. */
function nonceOf(datagram: Buffer): Buffer {
  const nonce = Buffer.alloc(12);
  datagram.copy(nonce, 12 - NUMBER_BYTES, HEADER_BYTES - NUMBER_BYTES, HEADER_BYTES);
  return nonce;
}

export function seal(key: Uint8Array, link: number, number: number, body: Uint8Array): Buffer {
  const datagram = Buffer.allocUnsafe(SEAL_BYTES + body.length);
  datagram[0] = LINK_BYTE;
  datagram.writeUInt32BE(link, 1);
  writeNumber(datagram, 5, number);
  const cipher = createCipheriv(CIPHER, key, nonceOf(datagram), { authTagLength: TAG_BYTES });
  cipher.setAAD(datagram.subarray(0, HEADER_BYTES), { plaintextLength: body.length });
  cipher.update(body).copy(datagram, HEADER_BYTES);
  cipher.final();
  cipher.getAuthTag().copy(datagram, HEADER_BYTES + body.length);
  return datagram;
}

/** The link that a datagram claims to be of. It must be longer than `SEAL_BYTES`. */
export const linkIdOf = (datagram: Buffer): number => datagram.readUInt32BE(1);

/** Returns nothing unless the datagram was sealed with this key and is unchanged. */
export function unseal(key: Uint8Array, datagram: Buffer): { number: number; body: Uint8Array } | undefined {
  if (datagram.length <= SEAL_BYTES) return undefined;
  const decipher = createDecipheriv(CIPHER, key, nonceOf(datagram), { authTagLength: TAG_BYTES });
  decipher.setAAD(datagram.subarray(0, HEADER_BYTES), { plaintextLength: datagram.length - SEAL_BYTES });
  decipher.setAuthTag(datagram.subarray(-TAG_BYTES));
  const body = decipher.update(datagram.subarray(HEADER_BYTES, -TAG_BYTES));
  try {
    decipher.final();
  } catch {
    return undefined;
  }
  return { number: readNumber(datagram, 5), body };
}
