import { deserialize, serialize } from 'node:v8';
import { Rope } from './rope.js';

// A message on a pipe is a header, and then its sections, each of which begins with its kind. The header has the whole
// length, how many messages and bytes the sender has read, and a list of barriers. One with no section is just a receipt.

export const LENGTH_BYTES = 4;
const RECEIPT_AT = LENGTH_BYTES;
const BARRIERS_AT = RECEIPT_AT + 16;
const BARRIER_BYTES = 4 + 8;
const Section = { number: 0, bytes: 1, values: 2 } as const;

export interface Counts {
  messages: number;
  bytes: number;
}

type Plain = number | Uint8Array | Rope;

const isPlain = (part: unknown): part is Plain =>
  typeof part === 'number' || part instanceof Uint8Array || part instanceof Rope;

/**
 * Numbers and bytes are written as they are. Each run of other parts is serialised as one. A rope is not copied, and
 * arrives as bytes.
 */
export function encodeMessage(parts: readonly unknown[], read: Counts, barriers: ReadonlyMap<number, number>): Rope {
  const sections: [kind: number, content: Plain][] = [];
  let length = BARRIERS_AT + 2 + BARRIER_BYTES * barriers.size;
  let inRopes = 0;
  for (let i = 0, end = 1; i < parts.length; i = end++) {
    const part = parts[i];
    if (!isPlain(part)) while (end < parts.length && !isPlain(parts[end])) end++;
    const content = isPlain(part) ? part : serialize(parts.slice(i, end));
    const isNumber = typeof content === 'number';
    sections.push([isNumber ? Section.number : content === part ? Section.bytes : Section.values, content]);
    length += 1 + (isNumber ? 8 : LENGTH_BYTES + content.length);
    if (content instanceof Rope) inRopes += content.length;
  }
  const message = Buffer.allocUnsafe(length - inRopes);
  message.writeUInt32LE(length);
  message.writeDoubleLE(read.bytes, message.writeDoubleLE(read.messages, RECEIPT_AT));
  let at = message.writeUInt16LE(barriers.size, BARRIERS_AT);
  for (const [sender, count] of barriers) at = message.writeDoubleLE(count, message.writeUInt32LE(sender, at));
  let pieces: Uint8Array[] = [];
  let from = 0;
  for (const [kind, content] of sections) {
    message[at++] = kind;
    at = typeof content === 'number' ? message.writeDoubleLE(content, at) : message.writeUInt32LE(content.length, at);
    if (content instanceof Rope) {
      pieces = pieces.concat([message.subarray(from, at)], content.pieces);
      from = at;
    } else if (typeof content !== 'number') {
      message.set(content, at);
      at += content.length;
    }
  }
  pieces.push(from ? message.subarray(from) : message);
  return new Rope(pieces);
}

export function receiptOf(message: Buffer): Counts {
  return { messages: message.readDoubleLE(RECEIPT_AT), bytes: message.readDoubleLE(RECEIPT_AT + 8) };
}

const sectionsAt = (message: Buffer): number => BARRIERS_AT + 2 + BARRIER_BYTES * message.readUInt16LE(BARRIERS_AT);

export function barriersOf(message: Buffer): [sender: number, count: number][] {
  const barriers: [number, number][] = [];
  for (let at = BARRIERS_AT + 2, end = sectionsAt(message); at < end; at += BARRIER_BYTES)
    barriers.push([message.readUInt32LE(at), message.readDoubleLE(at + 4)]);
  return barriers;
}

export function partsOf(message: Buffer): unknown[] {
  const parts: unknown[] = [];
  for (let at = sectionsAt(message); at < message.length; ) {
    const kind = message[at++];
    if (kind === Section.number) {
      parts.push(message.readDoubleLE(at));
      at += 8;
      continue;
    }
    const bytes = new Uint8Array(message.buffer, message.byteOffset + at + LENGTH_BYTES, message.readUInt32LE(at));
    at += LENGTH_BYTES + bytes.length;
    if (kind === Section.bytes) parts.push(bytes);
    // Any bytes in these values share the memory that they are read from, and may be kept.
    else for (const value of deserialize(bytes.slice())) parts.push(value);
  }
  return parts;
}
