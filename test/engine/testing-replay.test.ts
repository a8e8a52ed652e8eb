import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineGame, t } from 'tickwell';
import { loadReplay } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { gameFile, scratchFolder, serverHere, sessionOn, tickwell } from '../support/process/servers.js';

const RECORDED = `
  import { defineGame, t } from 'tickwell';
  export default defineGame({
    id: 'sums', name: 'Sums', seats: { max: 2 }, globals: { sum: t.int({ max: 10 }) }, inputs: { add: { n: t.int() } },
  }).rules({ onError: 'end', on: { add(world, _player, { n }) { world.globals.sum += n; } } });`;

const sums = (add: (sum: number, n: number) => number, id = 'sums') =>
  defineGame({
    id,
    name: 'Sums',
    seats: { max: 2 },
    globals: { sum: t.int({ max: 10 }) },
    // An input that the recording did not have, before the one that it had.
    inputs: { rest: {}, add: { n: t.int() } },
  }).rules({ on: { rest() {}, add: ({ globals }, _player, { n }) => void (globals.sum = add(globals.sum, n)) } });

test("a server's replay of a crash fails as a test until the rules are fixed", async () => {
  const server = await serverHere({ games: [gameFile(RECORDED)] });
  const seat = await (await sessionOn(server)).play('sums');
  for (const n of [3, 4, 5]) await seat.send('add', { n });
  expect((await seat.closed).code).toBe('crashed');
  const file = join(scratchFolder(), 'crash.replay');
  await tickwell('replay', String(seat.world), '--data', server.data, '--out', file).exited;

  const faulty = sums((sum, n) => sum + n);
  await expect(loadReplay(faulty, file)).rejects.toThrow('globals.sum');
  const before = await loadReplay(faulty, file, { tick: 3 });
  expect(before.seat(1).state.globals.sum).toBe(7);
  before.seat(1).send('add', { n: 1 });
  expect(before.state.globals.sum).toBe(8);

  const fixed = sums((sum, n) => Math.min(10, sum + n));
  expect((await loadReplay(fixed, file)).state.globals.sum).toBe(10);
  await expect(loadReplay(fixed, file, { tick: 99 })).rejects.toThrow('reaches tick 4, not 99');

  const changed = sums((_sum, n) => n);
  await expect(loadReplay(changed, file)).rejects.toThrow('differs first at tick 3');
  expect((await loadReplay(changed, file, { hashes: false })).state.globals.sum).toBe(5);

  await expect(loadReplay(sums(Math.max, 'other'), file)).rejects.toThrow('a replay of the game "sums"');
  writeFileSync(file, 'not a replay');
  await expect(loadReplay(fixed, file)).rejects.toThrow('is not a Tickwell replay');
});
