import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineGame, t } from '../../game/index.js';
import { decodeSteps, encodeStored } from './records.js';
import { type JournalEntry, StepBuffer } from './step-buffer.js';

const fields = { n: t.number(), on: t.boolean(), note: t.optional(t.string()) };
const { schema } = defineGame({
  id: 'steps',
  name: 'Steps',
  tickMs: 40,
  seats: { max: 2 },
  controls: fields,
  inputs: { wave: {}, say: fields },
}).rules({ step() {}, on: { wave() {}, say() {} } });

const EDGES = [0, 23, 24, 255, 256, 65_535, 65_536, 2 ** 31, 2 ** 32 - 1, 2 ** 32];
const number = fc.oneof(
  fc.constantFrom(...EDGES, ...EDGES.map((edge) => -1 - edge)),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
);
const player = fc.integer({ min: 1, max: 100_000 });
const payload = fc.tuple(number, fc.boolean(), fc.option(fc.string(), { nil: undefined }));
const named = ([n, on, note]) => ({ n, on, note });

/** An entry, and the value that stands for it in a record. */
const pair: fc.Arbitrary<[JournalEntry, unknown]> = fc.oneof(
  number.map((hash) => [hash, hash]),
  player.map((id) => Array(2).fill({ kind: 'leave', player: id })),
  fc
    .tuple(player, payload)
    .map(([id, values]) => [{ kind: 'input', player: id, name: 'say', payload: named(values) }, [1, id, 1, ...values]]),
  fc
    .uniqueArray(fc.tuple(player, payload), { selector: ([id]) => id })
    .map((sent) => [
      { kind: 'tick', controls: new Map(sent.map(([id, values]) => [id, named(values)])) },
      [0, ...sent.map(([id, values]) => [id, ...values])],
    ]),
);

test("a record has the very bytes of the library's encoder, and reads back", () => {
  const buffer = new StepBuffer(schema);
  const check = (pairs: [JournalEntry, unknown][]) => {
    const entries = pairs.map(([entry]) => entry);
    const expected = encodeStored(pairs.map(([, stored]) => stored));
    expect(buffer.encodedWith(entries)).toEqual(expected);
    for (const entry of entries) buffer.add(entry);
    expect(buffer.take()).toEqual(expected);
    expect(decodeSteps(schema, expected)).toEqual(entries);
  };
  fc.assert(fc.property(fc.array(pair, { maxLength: 30, size: 'max' }), check), { seed: 1, numRuns: 30 });
  for (const count of [0, 255, 256, 65_536]) check(Array(count).fill([7, 7]));
});
