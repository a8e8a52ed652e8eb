import { BitReader, BitWriter } from '../../src/wire/codecs/bits.js';
import type { Dice } from './dice.js';

export const EDGES = [0, 1, 2, 7, 255, 256, 1023, 1024, 4096, 65_536, 2 ** 24, 2 ** 31 - 1, 2 ** 32, 2 ** 48, 2 ** 52];

const WORDS = [
  ...['', ' ', '_', '__proto__', 'constructor', 'toString', 'length', 'all', 'globals', 'null', '[]', '{}', '"', '='],
  ...[
    '-0',
    '-1',
    '01',
    '1e999',
    '0x10',
    '1.5',
    '9007199254740993',
    '2147483648',
    '٣',
    'NaN',
    '%',
    '%00',
    '%E0%A4',
    '..',
  ],
  ...['\0', '\r', '\t', ';', '\x1b[2J', '\x9b', '\u202e', '\u2028', '\ufeff', '\ud800', '🎲', 'é', "' or 1--", '<b>'],
];
const NUMBERS = [...EDGES, -1, -0, 0.5, -(2 ** 31) - 1, 2 ** 53, 1e308, -1e308, NaN, Infinity];

/** Puts an extreme number, in one of the wire's codings, at any bit. */
function withNumber(bytes: Buffer, dice: Dice) {
  const [source, out] = [new BitReader(bytes), new BitWriter(bytes.length + 32)];
  const copy = (bits: number) => {
    for (let left = bits; left > 0; left -= 24) out.bits(source.bits(Math.min(24, left)), Math.min(24, left));
  };
  const before = dice.below(8 * bytes.length);
  const replaced = Math.min(dice.below(12), 8 * bytes.length - before);
  copy(before);
  source.bits(replaced);
  out.uint(dice.pick(EDGES), dice.pick([0, 0, 3, 8, 10]));
  copy(8 * bytes.length - before - replaced);
  return Buffer.from(out.borrow());
}

function changedBytes(bytes: Buffer, other: Uint8Array, dice: Dice, most: number) {
  const at = dice.below(bytes.length);
  const [head, tail] = [bytes.subarray(0, at), bytes.subarray(at)];
  const kind = dice.below(9);
  if (kind === 0) return head;
  if (kind === 1) return Buffer.concat([head, tail.subarray(1 + dice.below(8))]);
  if (kind === 2) return Buffer.concat([head, dice.bytes(1 + dice.below(8)), tail]);
  if (kind === 3) return Buffer.concat([head, other.subarray(dice.below(other.length))]);
  if (kind === 4 && tail.length)
    return Buffer.concat([head, Buffer.alloc(dice.size(most), tail.subarray(0, 1 + dice.below(8))), tail]);
  if (kind === 5 && bytes.length < 2048) return withNumber(bytes, dice);
  if (kind === 6) bytes[at] = dice.pick([0, 1, 0x7f, 0x80, 0xfe, 0xff]);
  else bytes[at] ^= 1 << dice.below(8);
  return bytes;
}

/** Random bytes one time in eight, and otherwise `valid` with a few changes, some taken from `other`. */
export function mutatedBytes(valid: Uint8Array, other: Uint8Array, dice: Dice, most: number): Buffer {
  if (dice.oneIn(8)) return dice.bytes(dice.size(most));
  let bytes: Buffer = Buffer.from(valid);
  do bytes = changedBytes(bytes, other, dice, most);
  while (dice.oneIn(3));
  return bytes.subarray(0, most);
}

export function oddText(dice: Dice, most: number) {
  const word = dice.pick(WORDS);
  return dice.oneIn(6) ? word.repeat(dice.size(most)).slice(0, most) : word;
}

/** Text with one of its words, or a part of one, left out, doubled, or replaced by an odd one or by one of `other`. */
export function mutatedText(valid: string, other: string, dice: Dice, most: number) {
  const words = valid.split(/\b/);
  do {
    const at = dice.below(words.length + 1);
    const word = dice.oneIn(3) ? dice.pick(other.split(/\b/)) : oddText(dice, most);
    words.splice(at, dice.below(2), ...dice.pick([[word], [word], [], [' ', word], [words[at] ?? '']]));
  } while (dice.oneIn(3));
  return words.join('');
}

/** A valid line, changed as words or as bytes. */
export function mutatedLine(corpus: readonly string[], dice: Dice, most: number) {
  const [valid, other] = [dice.pick(corpus), dice.pick(corpus)];
  if (dice.oneIn(8)) return Buffer.from(valid);
  if (dice.oneIn(3)) return mutatedBytes(Buffer.from(valid), Buffer.from(other), dice, most);
  return Buffer.from(mutatedText(valid, other, dice, most));
}

function oddValue(dice: Dice): unknown {
  const kind = dice.below(8);
  if (kind < 2) return dice.pick(NUMBERS);
  if (kind < 4) return oddText(dice, 2000);
  if (kind === 4) return Array.from({ length: dice.size(200) }).fill(dice.pick([0, oddText(dice, 20), [], {}]));
  if (kind === 5) return { [dice.pick(WORDS)]: oddValue(dice) };
  return dice.pick([null, undefined, true, false, [], {}, new Map([[1, 2]]), Uint8Array.of(1)]);
}

/** A copy of a tree of values, in which one is left out, doubled, or replaced by an odd one or by a neighbour. */
export function mutatedValue(value: unknown, dice: Dice): unknown {
  const isTree = typeof value === 'object' && value !== null && !(value instanceof Uint8Array);
  if (!isTree || dice.oneIn(10)) {
    if (typeof value === 'number' && dice.oneIn(2)) return dice.oneIn(2) ? dice.pick(EDGES) : value + dice.below(5) - 2;
    return oddValue(dice);
  }
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const at = dice.below(entries.length);
  const kind = entries.length ? dice.below(10) : 0;
  if (kind === 0) entries.push([dice.pick(WORDS), oddValue(dice)]);
  else if (kind === 1) entries.splice(at, 1);
  else if (kind === 2) entries[at] = [entries[at][0], dice.pick(entries)[1]];
  else entries[at] = [entries[at][0], mutatedValue(entries[at][1], dice)];
  if (value instanceof Map) return new Map(entries);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Valid JSON, changed as values or as bytes, or with one of its values buried deep in lists. */
export function mutatedJson(valid: object, other: object, dice: Dice, most: number) {
  if (dice.oneIn(8)) return JSON.stringify(valid);
  if (dice.oneIn(5)) {
    const [bytes, otherBytes] = [valid, other].map((value) => Buffer.from(JSON.stringify(value)));
    return mutatedBytes(bytes, otherBytes, dice, most).toString();
  }
  if (!dice.oneIn(100)) return JSON.stringify(mutatedValue(valid, dice)) ?? '';
  const depth = dice.below(most / 8);
  const marked = JSON.stringify({ ...valid, [dice.pick(Object.keys(valid))]: 'DEEP' });
  return marked.replace('"DEEP"', '['.repeat(depth) + ']'.repeat(depth));
}
