import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { Conditions, PROBATION_MS } from '../../src/supervisor/conditions.js';
import { lobbyInMemory } from '../support/in-memory/lobby.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { until } from '../support/until.js';

function watched() {
  const clock = new ManualClock();
  const [stored, endings] = [[], []];
  const store = { query: async (_name, _world, condition) => stored.push(JSON.parse(condition)) };
  const world = { id: 1, condition: {}, stop: (ending) => endings.push(ending) };
  return { clock, stored, endings, world, conditions: new Conditions({ store, clock, pauseSeconds: 100 }) };
}

test('new code is trusted after a minute', () => {
  const { clock, stored, world, conditions } = watched();
  conditions.change(world, { previous: ['old'] });
  clock.advance(PROBATION_MS - 1);
  expect(world.condition.previous).toEqual(['old']);
  clock.advance(1);
  expect([stored, clock.pending]).toEqual([[{ previous: ['old'] }, {}], 0]);
});

test('each pause has the whole of its time limit', () => {
  const { clock, endings, world, conditions } = watched();
  const pause = { ending: { cause: 'error', reason: 'Oops' } };
  for (const each of [pause, undefined, pause]) {
    conditions.change(world, { pause: each });
    clock.advance(99_000);
  }
  expect(endings).toEqual([]);
  conditions.change(world, { pause: { ...pause, caution: 1 } });
  clock.advance(1000);
  expect(endings).toEqual([pause.ending]);
});

test('a seat is held for as long as its world is paused', async () => {
  const game = defineGame({
    id: 'late',
    name: 'Late',
    seats: { max: 4, holdMs: 1000 },
    globals: { n: t.int() },
    timers: { bell: {} },
  }).rules({
    start: (world) => world.timers.set('bell', { afterMs: 500 }),
    onTimer: { bell: (world) => world.restok() },
  });
  const server = await lobbyInMemory(game);
  const [first, watcher] = await server.sessions(2);
  const seat = await first.play('late');
  const watching = await watcher.join(seat.world, { spectate: true });
  server.clock.advance(500);
  await until(() => seat.paused && watching.paused);
  server.cut(first);
  await until(() => server.log().includes('disconnected'));
  await watcher.worlds();
  server.clock.advance(600_000);
  const back = await (await server.session(first.token)).play('late');
  expect([back.world, back.player, back.paused]).toEqual([seat.world, 1, watching.paused]);
});
