import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { hosted } from '../../test/support/in-memory/hosted.js';
import { LARGE_ENTRIES } from '../world/journal/snapshot-maker.js';

const gameOf = (rows: number) =>
  defineGame({
    id: 'crates',
    name: 'Crates',
    tickMs: 40,
    seats: { max: 4 },
    tables: { crates: t.table({ n: t.int() }) },
    events: { upgraded: {} },
  }).rules({
    start(world) {
      for (let n = 0; n < rows; n++) world.tables.crates.add({ n });
    },
    tick() {},
    upgrade: (world) => void world.emit('upgraded', {}),
  });

test.each([1, LARGE_ENTRIES])('a spectator of a world of %d rows hears what its upgrade emits', async (rows) => {
  const { ask, clock, client, tick } = await hosted(gameOf(rows));
  ask('load', { bundle: 'next', path: '' });
  const released = ask('release', {});
  await clock.run(0);
  const stored = released.value;
  ask('restore', { bundle: 'next', stored, epoch: 0, nextSeq: stored.records[0].seq + 1, kept: true });
  const spectator = client(0);
  tick();
  expect(spectator.events.map(({ name }) => name)).toEqual(['upgraded']);
});
