import { defineGame, t } from 'tickwell';
import { restoreWorld, startWorld } from 'tickwell/testing';
import { expect, test, vi } from 'vitest';

const definition = {
  id: 'lab',
  name: 'Lab',
  tickMs: 1000 / 60,
  seats: { max: 3, holdMs: 500 },
  space: { width: 1000, height: 1000 },
  options: { start: t.int().default(0) },
  level: { walls: t.int() },
  profile: { vip: t.boolean() },
  saved: { visits: t.int() },
  globals: { roll: t.number(), seen: t.number(), answers: t.list(t.string()) },
  tables: {
    dots: t.table({ player: t.owner(), x: t.x(1), y: t.y(1), vip: t.boolean().visibleTo('owner') }),
    notes: t.table({ text: t.string() }).visibleTo('nobody'),
  },
  lagCompensation: ['dots'],
  controls: { dx: t.number() },
  inputs: { roll: {}, look: {}, ask: { key: t.optional(t.string()) }, quit: {}, end: {}, crash: {} },
  serverInputs: { set: { roll: t.number() } },
  events: { hello: { name: t.string() } },
  services: { oracle: { request: {}, result: { text: t.string() } } },
} as const;

const lab = (changes = {}, schema = {}) =>
  defineGame({ ...definition, ...schema }).rules({
    outside: {
      load: async () => ({ walls: 4 }),
      admit: ({ request }) => (request ? { vip: true } : { reject: 'No ticket' }),
      services: { oracle: () => ({ text: 'real' }) },
    },
    join(world, player, { vip }) {
      world.tables.dots.add({ player, x: world.options.start, y: 0, vip });
      world.save(player, { visits: world.saved(player).visits + 1 });
      world.emit('hello', { name: world.players.info(player).name }, { to: player });
    },
    step(world, player, controls) {
      world.tables.dots.ownedBy(player)[0].x += controls?.dx ?? 0;
    },
    on: {
      roll: (world) => void (world.globals.roll = world.random.float()),
      look: (world, player) => void (world.globals.seen = [...world.asSeenBy(player).tables.dots][0].x),
      ask: (world, _player, { key }) => void world.call('oracle', {}, { key }),
      quit: (world, player) => world.kick(player, 'Bye'),
      end: (world) => world.end('Over'),
      crash() {
        throw new SyntaxError('Boom');
      },
    },
    onServer: { set: (world, { roll }) => (roll < 0 ? { reject: 'Too low' } : void (world.globals.roll = roll)) },
    onResult: { oracle: (world, it) => void world.globals.answers.push(it.ok ? it.result.text : it.error) },
    bot: (me) => () => me.control({ dx: me.random.float() }),
    text: {
      open: (client) => ({
        receive: (line) => client.write(JSON.parse(line)),
        events: { hello: ({ name }) => client.write(`Hello ${name}`) },
      }),
    },
    adapters: { '/count': { open: () => ({ receive() {} }), broadcast: ({ dots }) => String(dots.length) } },
    ...changes,
  });

test('the state is exact and whole, and a player sees it rounded and without the secrets of others', async () => {
  const run = await startWorld(lab(), { options: { start: 10 } });
  const [ada, bob] = [run.join({ name: 'Ада', profile: { vip: true } }), run.join()];
  ada.hold({ dx: 0.125 });
  run.tick(7);
  ada.hold(undefined);
  run.advance(1000);
  expect([run.world.tick, run.world.level, run.state.notes]).toEqual([67, { walls: 4 }, []]);
  expect([run.state.dots[0], ada.mine.dots]).toMatchObject([{ x: 10.875 }, [{ x: 11, vip: true }]]);
  expect([bob.state.dots[0].vip, Object.keys(bob.state)]).toEqual([undefined, ['globals', 'dots']]);
  expect([ada.heard('hello'), run.spectator.events]).toEqual([[{ name: 'Ада' }], []]);
});

test('a seed repeats the rules and the bots, and another does not', async () => {
  const play = async (seed) => {
    const run = await startWorld(lab(), { seed, bots: 3 });
    const ada = run.join();
    ada.send('roll');
    ada.think();
    run.advance(2000);
    expect(run.seat(3).mine.dots[0].x).toBeGreaterThan(0);
    return [run.state.globals.roll, ...run.state.dots.map(({ x }) => x)];
  };
  const [one, same, other] = [await play('a'), await play('a'), await play('b')];
  expect(one).toEqual(same);
  expect(one.filter((value) => other.includes(value))).toEqual([]);
});

test('a lagging player acts on the past', async () => {
  const run = await startWorld(lab({}, { tickMs: 50 }));
  const [ada, bob] = [run.join(), run.join()];
  ada.hold({ dx: 10 });
  run.tick(10);
  bob.lagMs = 200;
  bob.send('look');
  expect(run.state.globals.seen).toBe(60);
});

test('players are admitted, refused, held, kicked, and come back to their saved data', async () => {
  const run = await startWorld(lab());
  await expect(run.admit()).rejects.toThrow('No ticket');
  const [ada, bob, eve] = [await run.admit({ request: 'ticket' }), run.join({ saved: { visits: 5 } }), run.join()];
  expect(ada.mine.dots[0].vip).toBe(true);
  expect(() => run.join()).toThrow('All 3 seats are taken');
  for (const seat of [ada, bob]) seat.away();
  expect(ada.send('roll')).toEqual({ ok: false, reason: 'The player is away' });
  run.advance(499);
  ada.back();
  run.advance(1);
  expect([eve.send('quit'), eve.kicked, [...run.world.players]]).toEqual([{ ok: true }, 'Bye', [ada.player]]);
  expect(eve.send('roll')).toEqual({ ok: false, reason: 'The player has left' });
  run.join({ account: bob.account }).rename('Bob');
  expect([run.saved.get(bob.account), run.world.players.info(4).name]).toEqual([{ visits: 7 }, 'Bob']);
  run.stage((world) => world.setListing({ open: false }));
  expect(() => run.join()).toThrow('Seats are closed');
  run.kill();
  expect([run.ended, run.state.dots]).toEqual(['The world was killed', []]);
});

test('calls wait for the test, keep their keys through a recovery, and share one when the rules say so', async () => {
  const run = await startWorld(lab());
  const ada = run.join();
  for (const key of [undefined, undefined, 'a', 'a', 'b']) ada.send('ask', { key });
  const keys = () => run.calls('oracle').map(({ idempotencyKey }) => idempotencyKey);
  const before = keys();
  expect(before.map((key) => before.indexOf(key))).toEqual([0, 1, 2, 2, 4]);
  run.advance(60_000);
  run.recover();
  expect(keys()).toEqual(before);
  const [first, second, third] = run.calls('oracle');
  expect(() => first.answer({ text: 1 })).toThrow('oracle.text');
  second.fail('down');
  first.answer({ text: 'given' });
  await third.make();
  expect([ada.state.globals.answers, keys()]).toEqual([['down', 'given', 'real'], before.slice(3)]);
  expect(() => first.fail('again')).toThrow('no longer open');
  await run.checkDeterminism();
});

test('text and adapter clients are served, also after a recovery', async () => {
  const run = await startWorld(lab());
  const [text, feed] = [run.join().openText(), run.spectator.openAdapter('/count')];
  run.recover();
  text.send('"echo"');
  run.tick(2);
  expect([text.received, feed.received]).toEqual([
    ['Hello P1', 'echo'],
    ['1', '1'],
  ]);
  expect(() => text.send('{')).toThrow("The game's text mode failed");
  expect(run.ended).toBeUndefined();
});

test('a server input is taken or rejected, and a world that has ended takes no more', async () => {
  const run = await startWorld(lab());
  const ada = run.join();
  expect([run.send('set', { roll: -1 }), run.send('set', { roll: 2 })]).toEqual([
    { ok: false, reason: 'Too low' },
    { ok: true },
  ]);
  expect([ada.send('end'), run.ended, ada.state.globals.roll]).toEqual([{ ok: true }, 'Over', 2]);
  run.tick(5);
  expect([ada.send('roll'), run.world.tick]).toEqual([{ ok: false, reason: 'The world has ended' }, 0]);
  expect(() => run.recover()).toThrow('The world has ended: Over');
  await run.checkDeterminism();
});

const boom = () => {
  throw new SyntaxError('Boom');
};

test.for([
  ['start', { start: boom }, () => {}],
  ['join', { join: boom }, (run) => run.join()],
  ['an input', {}, (run) => run.join().send('crash')],
  ['tick', { tick: boom }, (run) => run.tick()],
  ['view', { view: boom }, (run) => run.join()],
  ['a view in a tick', { spectatorView: ({ tick }) => tick && boom() }, (run) => run.tick()],
  ['a bot', { bot: () => boom }, (run) => run.advance(2000)],
  ['a scene', {}, (run) => run.stage(boom)],
])('an exception in %s comes out as it was thrown', async ([, changes, act]) => {
  await expect(startWorld(lab(changes), { bots: 2 }).then(act)).rejects.toThrow(SyntaxError);
});

test.for([
  [(run) => run.join().send('jump'), 'The game has no input "jump". It has: roll'],
  [(run) => run.join().control({ dx: 'far' }), 'controls.dx'],
  [(run) => run.join().heard('bye'), 'The game has no event "bye"'],
  [(run) => run.join({ account: -1 }), 'An account is a whole number from 1'],
  [(run) => run.calls('bank'), 'The game has no service "bank". It has: oracle'],
  [(run) => run.spectator.openAdapter('/'), 'It has: /count'],
  [(run) => run.seat(9), 'Player 9 is not in the world'],
  [(run) => run.tick(0.5), 'tick needs a whole number'],
  [(run) => run.advance(Number.NaN), 'advance needs milliseconds'],
  [(run) => run.stage(() => run.tick()), 'from inside stage'],
  [(run) => run.stage(async () => {}), 'must be synchronous'],
  [(run) => (run.world.globals.roll = 1), 'but not change it'],
  [() => startWorld(defineGame(definition)), 'Pass the game with its rules'],
  [() => startWorld(lab(), { options: { begin: 1 } }), 'options has no field "begin"'],
  [() => startWorld(lab(), { bot: 0 }), 'settings.bot is not known. Did you mean bots?'],
  [() => startWorld(lab(), 7), 'settings must be an object, as in { seed: 7 }'],
  [
    (run) => restoreWorld(lab(), run.save(), { options: {} }),
    'settings.options is not known. Use one of: level, seed, bots',
  ],
  [(run) => run.join('Ann'), "arrival must be an object, as in { name: 'Ann' }"],
  [(run) => run.join({ request: 1 }), 'arrival.request is not known'],
  [(run) => run.admit({ profile: {} }), 'arrival.profile is not known'],
  [() => restoreWorld(lab(), new Uint8Array(3)), 'needs the bytes that save() gave'],
  [(run) => restoreWorld(lab({}, { id: 'other' }), run.save()), 'is of the game "lab", not of "other"'],
])('a mistake in a test is named: %#', async ([act, message]) => {
  await expect(startWorld(lab()).then(act)).rejects.toThrow(message);
});

test('a saved world plays on as the first does, and is upgraded when the schema has changed', async () => {
  const upgrade = vi.fn();
  const run = await startWorld(lab(), { level: { walls: 9 } });
  run.join().control({ dx: 3 });
  run.tick();
  const saved = run.save();
  const twin = restoreWorld(lab({ upgrade }), saved);
  for (const each of [run, twin]) {
    each.seat(1).send('roll');
    each.join();
  }
  expect([twin.seat(1).state, twin.world.level, upgrade.mock.calls]).toEqual([run.seat(1).state, { walls: 9 }, []]);
  restoreWorld(lab({ upgrade }, { version: 2 }), saved);
  expect(upgrade.mock.calls).toMatchObject([[{}, { version: 1, tables: { dots: [{ x: 3 }] } }]]);
});

let counter = 0;
const forgetful = { create: () => ({ count: 0 }), save: () => new Uint8Array(), load: () => ({ count: 0 }) };

test.for([
  ['Math.random', () => Math.random()],
  ['the wall clock', () => Date.now()],
  ['a module-level counter', () => counter++],
  ['a resource that is not saved', (world) => world.resource(forgetful).count++],
])('checkDeterminism finds %s, and names the field', async ([, value]) => {
  const tick = (world) => void (world.globals.roll = value(world));
  const run = await startWorld(lab({ tick, resources: { forgetful } }));
  run.stage(() => {});
  run.tick(60);
  await expect(run.checkDeterminism()).rejects.toThrow(/not deterministic.* at tick \d+: globals.roll is/);
});

test('recover finds a journal that does not replay, and checkDeterminism a game that has none', async () => {
  const run = await startWorld(lab({ tick: (world) => void (world.globals.roll = Math.random()) }));
  run.tick();
  expect(() => run.recover()).toThrow('would not survive a crash');
  const unjournalled = await startWorld(lab({ durability: { journal: false } }));
  unjournalled.join();
  unjournalled.recover();
  await expect(unjournalled.checkDeterminism()).rejects.toThrow('durability.journal is false');
});
