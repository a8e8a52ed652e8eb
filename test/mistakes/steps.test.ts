import { defineGame, t } from 'tickwell';
import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { hosted } from '../support/in-memory/hosted.js';

const oops = () => {
  throw new Error('Oops');
};
const FAILED = { ok: false, reason: 'The game failed: Oops' };

const game = (rules = {}, definition = {}) =>
  defineGame({
    id: 'slips',
    name: 'Slips',
    tickMs: 50,
    seats: { max: 300 },
    globals: { n: t.int() },
    tables: { things: t.table({ owner: t.optional(t.owner()), n: t.int().default(0) }) },
    inputs: { go: {} },
    ...definition,
  }).rules({ on: { go() {} }, ...rules });

const onServer = (...given) => startWorld(game(...given), { onError: 'server' });
const rulesIn = ({ failures }) => failures.map(({ rule }) => rule);

test('an exception comes out of the call, unless the test asks for what a server does', async () => {
  const rules = { on: { go: (world) => oops(world.globals.n++) } };
  const plain = await startWorld(game(rules));
  expect(() => plain.join().send('go')).toThrow('Oops');
  expect(plain.ended).toBe('The game failed: Oops');

  const served = await onServer(rules);
  expect(served.join().send('go')).toEqual(FAILED);
  expect([served.state.globals.n, served.ended, rulesIn(served)]).toEqual([0, undefined, ['on.go']]);
  await expect(startWorld(game(), { onError: 'undo' })).rejects.toThrow("onError must be 'throw' or 'server'");
});

test("onError: 'end' ends the world, and takes no other word", async () => {
  const world = await onServer({ onError: 'end', on: { go: oops } });
  world.join().send('go');
  expect(world.ended).toBe('The game failed: Oops');
  expect(() => game({ onError: 'stop' })).toThrow("onError must be 'undo' or 'end'");
});

test('a join that throws takes no seat and no number', async () => {
  const world = await onServer({ join: (w, player) => w.players.info(player).name === 'Bad' && oops() });
  expect(() => world.join({ name: 'Bad' })).toThrow(FAILED.reason);
  expect([world.join().player, world.world.players.size]).toEqual([1, 1]);
});

test('a seat is freed though leave throws, even when a tick kicks everyone', async () => {
  const world = await onServer({
    join: (w, owner) => void w.tables.things.add({ owner }),
    leave: (w) => oops(w.globals.n++),
    tick(w) {
      for (const player of w.players) w.kick(player, 'Time');
    },
  });
  const seats = Array.from({ length: 20 }, () => world.join());
  seats.pop().leave();
  expect(world.state.things).toHaveLength(19);
  world.tick();
  expect(seats.map(({ kicked }) => kicked)).toEqual(Array(19).fill('Time'));
  expect([world.state, world.paused]).toEqual([{ globals: { n: 0 }, things: [] }, undefined]);
  await world.checkDeterminism();
});

test('controls that throw are dropped, and the others still count', async () => {
  let steps = 0;
  const step = (w, _player, controls) => {
    steps++;
    w.globals.n += controls ? 10 : 1;
    if (controls?.isBad) oops();
  };
  const world = await onServer({ step }, { controls: { isBad: t.boolean() } });
  for (let i = 0; i < 200; i++) world.join().control({ isBad: i % 2 === 0 });
  world.tick();
  expect([world.state.globals.n, world.failures.length, world.paused]).toEqual([1100, 100, undefined]);
  expect(steps).toBeLessThan(2 * 200);
});

let isBroken: () => void;
test.each([
  ['tick', { tick: (w) => ++w.globals.n === 3 && isBroken() }, {}],
  [
    'onTimer.bell',
    {
      start: (w) => w.timers.set('bell', { afterMs: 50 }),
      onTimer: {
        bell(w) {
          w.timers.set('bell', { afterMs: 50 });
          if (++w.globals.n === 3) isBroken();
        },
      },
    },
    { tickMs: undefined, timers: { bell: {} } },
  ],
])('%s pauses the world at its last good state, until it is resumed', async (rule, rules, definition) => {
  isBroken = oops;
  const world = await onServer(rules, definition);
  const [seat, leaver] = [world.join(), world.join()];
  world.advance(10_000);
  expect([world.state.globals.n, seat.state.globals.n, world.world.time, rulesIn(world)]).toEqual([2, 2, 100, [rule]]);
  expect(seat.send('go')).toEqual({ ok: false, reason: world.paused });
  expect(world.paused).not.toContain('Oops');
  expect(() => world.join()).toThrow('The world is paused');
  leaver.leave();
  world.recover();
  expect([world.paused !== undefined, world.world.players.size]).toEqual([true, 1]);

  isBroken = () => {};
  world.resume();
  world.advance(100);
  expect([world.paused, seat.state.globals.n, seat.send('go')]).toEqual([undefined, 4, { ok: true }]);
});

test('a view that throws stays where it was', async () => {
  const world = await onServer(
    {
      start: (w) => void [10, 900].map((x) => w.tables.things.add({ x, y: 10 })),
      view: (w) => (w.globals.n ? oops() : { around: { x: 0, y: 0 }, width: 50, height: 50 }),
      tick: (w) => void w.globals.n++,
    },
    { space: { width: 1000, height: 1000 }, tables: { things: t.table({ x: t.x(), y: t.y() }) } },
  );
  const seat = world.join();
  world.tick(3);
  expect(seat.state).toMatchObject({ globals: { n: 3 }, things: [{ x: 10 }] });
  expect(new Set(rulesIn(world))).toEqual(new Set(['view']));
});

test('a rule that overflows the stack is undone, wherever in the engine that happens', async () => {
  const churn = (w, depth) => {
    const { things } = w.tables;
    const row = things.add({ x: depth % 100, y: 1, name: depth, owner: 1 });
    things.near(row, 2)[0].x = 50;
    w.timers.set('bell', { afterMs: 1 + (depth % 3), key: depth % 5 });
    w.groups[depth % 2 ? 'add' : 'remove']('red', 1);
    things.remove(row);
    churn(w, depth + 1);
  };
  const padded = (w, frames) => (frames ? padded(w, frames - 1) : churn(w, 1000));
  const things = t.table({ x: t.x(), y: t.y(), name: t.int().key(), owner: t.owner() });
  const world = await onServer(
    { on: { go: (w, _player, { frames }) => padded(w, frames) }, onTimer: { bell() {} } },
    { space: { width: 100, height: 9 }, tables: { things }, timers: { bell: {} }, inputs: { go: { frames: t.int() } } },
  );
  const seat = world.join();
  world.stage((w) => void [1, 20, 40].map((x) => w.tables.things.add({ x, y: 1, name: x, owner: 1 })));
  const before = world.save();
  for (let frames = 0; frames < 12; frames++) {
    expect(seat.send('go', { frames }).reason).toContain('call stack');
    expect(world.save()).toEqual(before);
    const table = world.world.tables.things;
    const found = [1, 20, 40].map((x) => table.near({ x, y: 1 }, 1).map(({ name }) => name));
    expect([found, table.ownedBy(1).length, table.size]).toEqual([[[1], [20], [40]], 3, 3]);
  }
});

const SHOP = { services: { charge: { request: {}, result: {} } }, saved: { gold: t.int() } };
const outside = { services: { charge: () => ({}) } };

test('inputs that reach the limit of calls fail alone, and leave room for the world itself', async () => {
  const call = (w) => void w.call('charge', {});
  const world = await onServer({ outside, on: { go: call }, tick: call, onResult: { charge() {} } }, SHOP);
  const seat = world.join();
  const results = Array.from({ length: 300 }, () => seat.send('go'));
  expect(results.filter(({ ok }) => ok)).toHaveLength(256);
  expect(results.at(-1).reason).toContain('at most 256 open calls');
  world.tick(5);
  expect([world.paused, world.calls('charge').length]).toEqual([undefined, 261]);
});

test.each([
  ['timers', 100_000, (w, i) => w.timers.set('bell', { afterMs: 1e9 - i, key: i })],
  ['events', 100_000, (w) => w.emit('said', {}, { to: 'nobody' })],
  ['rows', 250_000, (w) => w.tables.things.add({})],
])('inputs that use up the %s of a world do not make its tick fail', async (what, max, add) => {
  let count = 0;
  const run = await hosted(
    game(
      {
        on: { go: (w, _player, { times }) => void Array.from({ length: times }, () => add(w, count++)) },
        tick: (w) => void add(w, count++),
        onTimer: { bell() {} },
      },
      {
        inputs: { go: { times: t.int() } },
        timers: { bell: {} },
        events: { said: {} },
        tables: { things: t.table({}).visibleTo('nobody') },
      },
    ),
  );
  const client = run.join();
  for (const times of [max, 1]) client.send('go', { times });
  run.tick();
  expect(run.failures()).toMatchObject([{ rule: 'on.go', message: expect.stringContaining(`${max} ${what}`) }]);
  expect([count, run.reports.some(({ type }) => type === 'paused')]).toEqual([max + 2, false]);
});

test('a result whose rule throws is undone, counts as no open call, and is offered again in the next epoch', async () => {
  let isMended = false;
  const world = await onServer(
    {
      outside,
      on: { go: (w) => void w.call('charge', {}) },
      onResult: {
        charge(w) {
          w.globals.n++;
          if (!isMended) w.saved(1);
        },
      },
    },
    SHOP,
  );
  world.join().leave();
  const seat = world.join();
  for (let i = 0; i < 300; i++) {
    expect(seat.send('go')).toEqual({ ok: true });
    world.calls('charge')[0].answer({});
  }
  expect([world.state.globals.n, world.failures[0].error.message]).toEqual([0, expect.stringContaining('Player 1')]);
  isMended = true;
  world.recover();
  expect([world.state.globals.n, world.calls('charge')]).toEqual([300, []]);
});

test('a resource is saved only for snapshots until something throws, and then is set back', async () => {
  let saves = 0;
  const tally = {
    create: () => [0],
    save: (value) => Uint8Array.from(value, (n) => ++saves && n),
    load: (bytes) => [...bytes],
  };
  const bump = (w) => (w.globals.n = ++w.resource(tally)[0]);
  const world = await onServer({ resources: { tally }, tick: (w) => void bump(w), on: { go: (w) => oops(bump(w)) } });
  const seat = world.join();
  world.tick(20);
  expect(saves).toBe(1);
  for (let n = 21; n < 24; n++) {
    expect(seat.send('go')).toEqual(FAILED);
    world.tick();
    expect(world.state.globals.n).toBe(n);
  }
  await world.checkDeterminism();
});

test('failures at one place are counted, whatever their messages', async () => {
  const run = await hosted(game({ on: { go: (_w, player) => JSON.parse(`player ${player}`) } }));
  for (let i = 0; i < 50; i++) run.join().send('go');
  run.clock.advance(1000);
  expect(run.failures().map(({ count }) => count)).toEqual([1, 49]);
  expect(new Set(run.failures().map(({ key }) => key)).size).toBe(1);
});
