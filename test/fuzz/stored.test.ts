import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ValueError } from '../../src/game/schema/values.js';
import { packReplay, unpackReplay } from '../../src/server/bundling/replay-file.js';
import { StartError } from '../../src/server/settings/settings.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { JournalError } from '../../src/world/journal/record-checks.js';
import { decodeSnapshot, decodeSteps, decodeStored, encodeStored } from '../../src/world/journal/records.js';
import { exercise } from '../../src/world/journal/recover.js';
import { restoreSnapshot } from '../../src/world/journal/snapshot.js';
import type { Dice } from './dice.js';
import { fuzz } from './harness.js';
import { mutatedBytes, mutatedValue } from './mutations.js';
import { samplePlay } from './sample-play.js';
import sampler from './sampler.js';

// The store's checksums would stop nearly all of these inputs, so they are given to the decoders behind it.

const game = new LoadedGame(sampler, 'test');

async function recordsOf(...kinds: string[]) {
  return (await samplePlay()).writes.map(({ record }) => record).filter(({ kind }) => kinds.includes(kind));
}

/** Makes CBOR from valid CBOR, changed as values or as bytes. */
function mutatorOf(corpus: Uint8Array[]) {
  const values = corpus.map(decodeStored);
  return (dice: Dice) =>
    dice.oneIn(3)
      ? mutatedBytes(dice.pick(corpus), dice.pick(corpus), dice, 16_384)
      : encodeStored(mutatedValue(dice.pick(values), dice));
}

fuzz('journal records', async () => ({
  errors: [JournalError, ValueError],
  make: mutatorOf((await recordsOf('steps')).map(({ data }) => data)),
  take(data) {
    for (const step of decodeSteps(game.schema, data)) {
      if (step.kind === 'input') game.check.input(step.name, step.payload);
      if (step.kind === 'tick') step.controls.forEach(game.check.controls);
    }
  },
}));

fuzz('snapshots', async () => ({
  errors: [JournalError, ValueError],
  make: mutatorOf((await recordsOf('snapshot', 'checkpoint')).map(({ data }) => data)),
  take: (data) => exercise(restoreSnapshot(game, decodeSnapshot({ data }).state, { walls: [] })),
}));

test.for([
  ['a short seed', (state) => (state.seed = Uint8Array.of(1)), JournalError],
  ['no globals', (state) => state.tables.globals.rows.pop(), JournalError],
  ['one row twice', ({ tables: { walkers } }) => walkers.rows.push(walkers.rows[0]), JournalError],
  ['one key twice', ({ tables: { flags } }) => flags.rows.push(flags.rows[0].with(0, 999)), ValueError],
  ['null for a record', (state) => (state.options.rule = null), ValueError],
] as const)('a snapshot with %s is refused by name', async ([, spoil, kind]) => {
  const snapshots = (await recordsOf('checkpoint')).map(decodeSnapshot);
  const snapshot = snapshots.find(({ state }) => state.tables.flags.rows.length);
  spoil(snapshot.state);
  const data = encodeStored(snapshot);
  expect(() => restoreSnapshot(game, decodeSnapshot({ data }).state, { walls: [] })).toThrow(kind);
});

fuzz('replay files', () => {
  const record = { seq: 1, kind: 'snapshot', bundle: 'ab12', data: Uint8Array.of(1, 2) };
  const replay = {
    ...{ tickwellReplay: 1, world: 3, game: 'sampler', ending: { cause: 'finished', reason: 'Over' } },
    ...{ bundles: { ab12: 'export {}' }, level: encodeStored({}), records: [record, { ...record, kind: 'steps' }] },
  };
  const [file, content] = [packReplay(replay), mutatorOf([encodeStored(replay)])];
  return {
    errors: [StartError],
    make: (dice) =>
      dice.oneIn(3)
        ? mutatedBytes(file, file, dice, 16_384)
        : gzipSync(content(dice), { level: 0, memLevel: 1, windowBits: 9, chunkSize: 1024 }),
    take: (bytes) => unpackReplay(bytes, 'The file'),
  };
});
