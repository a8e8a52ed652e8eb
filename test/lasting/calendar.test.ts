import { defineGame, t } from 'tickwell';
import { restoreWorld, startWorld } from 'tickwell/testing';
import { describe, expect, test } from 'vitest';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { serverInMemory } from '../support/in-memory/server.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const START = Date.UTC(2030, 0, 1);

function almanac(parts = {}) {
  return defineGame({
    id: 'almanac',
    name: 'Almanac',
    lasting: true,
    seats: { max: 2 },
    globals: { log: t.list(t.string(60)) },
    timers: { ring: { label: t.string(20), againMs: t.optional(t.int()) } },
    serverInputs: {
      set: {
        label: t.string(20),
        inMs: t.optional(t.int()),
        afterMs: t.optional(t.int()),
        againMs: t.optional(t.int()),
      },
      look: {},
    },
    ...parts,
  }).rules({
    onServer: {
      set(world, { label, inMs, afterMs, againMs }) {
        world.timers.set(
          'ring',
          { key: label, ...(inMs === undefined ? { afterMs } : { at: world.now + inMs }) },
          { label, againMs },
        );
      },
      look: (world) => ({ reject: JSON.stringify([world.now, ...world.globals.log]) }),
    },
    onTimer: {
      ring(world, { label, againMs }) {
        if (label === 'broken') throw new Error('Broken');
        world.globals.log.push(label);
        if (againMs !== undefined && world.globals.log.length < 5)
          world.timers.set('ring', { at: againMs && world.now + againMs }, { label, againMs });
      },
    },
  });
}

describe.for([undefined, 40])('with tickMs %s', (tickMs) => {
  test('timers of both kinds fire in the order of their moments, and replace each other by key', async () => {
    const run = await startWorld(almanac({ tickMs }));
    for (const timer of [
      { label: 'c', inMs: 3000 },
      { label: 'b', afterMs: 2000 },
      { label: 'a', inMs: 1000 },
      { label: 'd', afterMs: 500 },
      { label: 'd', inMs: 4000 },
    ])
      run.send('set', timer);
    run.advance(2960);
    expect([run.state.globals.log, run.world.now - START, run.world.timers.remaining('ring', 'c')]).toEqual([
      ['a', 'b'],
      2960,
      40,
    ]);
    run.recover();
    run.advance(2000);
    expect(run.state.globals.log).toEqual(['a', 'b', 'c', 'd']);
    await run.checkDeterminism();
  });

  test('while a world sleeps its time stands still, and its calendar wakes it on the day', async () => {
    const run = await startWorld(almanac({ tickMs }));
    run.send('set', { label: 'daily', inMs: DAY, againMs: DAY });
    run.send('set', { label: 'an hour of play', afterMs: HOUR });
    run.advance(3 * DAY - 1000);
    expect([run.asleep, run.state.globals.log]).toEqual([true, ['daily', 'daily']]);
    run.advance(2000);
    expect([run.asleep, run.state.globals.log.length]).toEqual([false, 3]);
    expect(run.world.time).toBeLessThan(60_000);
    await run.checkDeterminism();
  });

  test('overdue timers fire in the order of their dates, before any input', async () => {
    const game = almanac({ tickMs });
    const before = await startWorld(game);
    for (const [label, days] of [
      ['third', 3],
      ['first', 1],
      ['later', 9],
      ['second', 2],
    ])
      before.send('set', { label, inMs: days * DAY });
    const run = restoreWorld(game, before.save(), { now: START + 5 * DAY });
    expect(JSON.parse(run.send('look').reason)).toEqual([START + 5 * DAY, 'first', 'second', 'third']);
  });

  test('a timer that sets itself for the past lets time go on', async () => {
    const run = await startWorld(almanac({ tickMs }));
    run.send('set', { label: 'again', inMs: 40, againMs: 0 });
    run.advance(40);
    expect(run.state.globals.log).toEqual(['again']);
    run.advance(1000);
    expect(run.state.globals.log).toHaveLength(5);
  });
});

test("a large world's snapshots and patches keep the calendar apart from its other timers", async () => {
  const run = await startWorld(almanac({ tickMs: 1000, sleep: false }));
  run.stage((world) => {
    for (let key = 0; key < 1500; key++) world.timers.set('ring', { key, at: START + 9 * DAY }, { label: 'far' });
  });
  run.send('set', { label: 'soon', inMs: 30_000 });
  run.advance(25_000);
  run.recover();
  expect(run.world.timers.remaining('ring', 7)).toBe(9 * DAY - 25_000);
  run.advance(5000);
  expect(run.state.globals.log).toEqual(['soon']);
});

describe('on a server', () => {
  const world = { game: 'almanac', key: 'main' };

  async function serve(clock: ManualClock, earlier?) {
    const server = await serverInMemory([almanac()], clock, {}, undefined, earlier?.store);
    const { worldCommands: worlds } = server;
    const look = () => worlds.send(world, 'look', {}).catch(({ message }) => JSON.parse(message));
    const state = async () => (await worlds.list())[0];
    await worlds.run('almanac', world);
    return { ...server, worlds, look, state };
  }

  test('a sleeping world is in no host, and wakes for its calendar at the moment', async () => {
    const clock = new ManualClock();
    const { worlds, state, supervisor, look } = await serve(clock);
    const at = clock.date() + 62_500;
    await worlds.send(world, 'set', { label: 'bell', inMs: 62_500 });
    await clock.run(62_499);
    expect([await state(), supervisor.worlds.size]).toMatchObject([{ asleep: true, wakeAt: at }, 0]);
    await clock.run(1);
    await clock.run(0);
    expect(supervisor.worlds.size).toBe(1);
    expect(await look()).toEqual([at, 'bell']);
  });

  test('the calendar runs while the server is down', async () => {
    const first = new ManualClock();
    const before = await serve(first);
    await before.worlds.send(world, 'set', { label: 'bell', inMs: DAY });
    await first.run(30_000);
    before.stop();
    const second = Object.assign(new ManualClock(), { zeroDate: first.date() + 3 * DAY });
    const after = await serverInMemory([almanac()], second, {}, undefined, before.store);
    await second.run(30_000);
    expect(await after.worldCommands.list()).toEqual([expect.not.objectContaining({ wakeAt: expect.anything() })]);
    expect((await (await serve(second, after)).look()).slice(1)).toEqual(['bell']);
  });

  test("now waits for a machine's clock that is set back, and no timer fires early", async () => {
    const clock = new ManualClock();
    const { worlds, look } = await serve(clock);
    const [before] = await look();
    await worlds.send(world, 'set', { label: 'bell', inMs: 2000 });
    clock.zeroDate -= 5000;
    await clock.run(1000);
    const [held] = await look();
    expect(held).toBeGreaterThanOrEqual(before);
    await clock.run(4000);
    expect(await look()).toEqual([held]);
    await clock.run(2000);
    expect(await look()).toEqual([before + 2000, 'bell']);
  });

  test('a lasting world that a mistake has paused waits for days', async () => {
    const clock = new ManualClock();
    const { worlds, state, log } = await serve(clock);
    await worlds.send(world, 'set', { label: 'broken', inMs: 1000 });
    await clock.run(2000);
    clock.stall(3 * DAY);
    await clock.run(20_000);
    expect(await state()).toMatchObject({ key: 'main', paused: expect.any(String) });
    expect(log()).toContain('waits until you mend the game and reload');
  });
});
