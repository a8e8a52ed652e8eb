import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { hosted } from '../support/in-memory/hosted.js';

const base = { id: 'test', name: 'Test', seats: { max: 4 } };

test('a rejection reaches its sender alone, with the reason', async () => {
  const run = await hosted(
    defineGame({ ...base, inputs: { bet: { amount: t.int() } } }).rules({
      on: { bet: (_world, _player, { amount }) => amount > 5 && { reject: 'Too high' } },
    }),
  );
  const [sender, other] = [run.join(), run.join()];
  const ids = [sender.send('bet', { amount: 1 }), sender.send('bet', { amount: 9 })];
  expect(sender.frames.slice(1)).toMatchObject([
    { lastInput: ids[0], rejections: new Map() },
    { lastInput: ids[1], rejections: new Map([[ids[1], 'Too high']]) },
  ]);
  expect(other.frames).toHaveLength(1);
});

test('each player is stepped once a tick, so sending controls faster gains nothing', async () => {
  const steps = [];
  const run = await hosted(
    defineGame({ ...base, tickMs: 40, controls: { n: t.int() } }).rules({
      step: (_world, player, controls) => void steps.push([player, controls?.n]),
    }),
  );
  const [hasty, calm] = [run.join(), run.join()];
  run.tick();
  steps.length = 0;
  for (let n = 1; n <= 20; n++) hasty.control({ n });
  calm.control({ n: 1 });
  run.tick(2);
  expect(steps).toEqual([
    [1, 13],
    [2, 1],
    [1, 14],
    [2, undefined],
  ]);
  expect(hasty.frames.at(-1).lastControls).toBe(14);
});

test('each world has its own time, tick and listing, which a copy of it and a wrapper around it also show', async () => {
  const seen = [];
  const game = defineGame({ ...base, tickMs: 40, inputs: { look: { phase: t.string() } } }).rules({
    on: {
      look(world, _player, { phase }) {
        world.setListing({ phase });
        for (const { time, tick, listing } of [world, { ...world }, Object.create(world), new Proxy(world, {})])
          seen.push([time, tick, listing.phase]);
      },
    },
  });
  const [older, younger] = [await hosted(game), await hosted(game)];
  const [first, second] = [older.join(), younger.join()];
  older.tick(3);
  younger.tick();
  first.send('look', { phase: 'late' });
  second.send('look', { phase: 'early' });
  expect(seen).toEqual([...Array(4).fill([120, 3, 'late']), ...Array(4).fill([40, 1, 'early'])]);
});

test.for([undefined, 50])('timers fire in order at their time, and a key replaces one (tickMs %s)', async (tickMs) => {
  const fired = [];
  const run = await hosted(
    defineGame({ ...base, tickMs, timers: { ring: { label: t.string() } } }).rules({
      start({ timers }) {
        timers.set('ring', { afterMs: 300, key: 'a' }, { label: 'replaced' });
        timers.set('ring', { afterMs: 220, key: 1 }, { label: 'second' });
        timers.set('ring', { afterMs: 100, key: 'a' }, { label: 'first' });
        timers.set('ring', { afterMs: 220, key: '1' }, { label: 'third' });
        timers.set('ring', { afterMs: 150 }, { label: 'cleared' });
        timers.clear('ring');
      },
      onTimer: {
        ring: (world, { label }, key) => void fired.push([label, key, world.time, world.timers.remaining('ring', 1)]),
      },
    }),
  );
  run.clock.advance(1000);
  const due = tickMs ? 250 : 220;
  expect(fired).toEqual([
    ['first', 'a', 100, 120],
    ['second', 1, due, undefined],
    ['third', '1', due, undefined],
  ]);
});

test("a leaver's rows go with them, unless the rules give them away", async () => {
  const run = await hosted(
    defineGame({ ...base, tables: { things: t.table({ owner: t.optional(t.owner()), keep: t.boolean() }) } }).rules({
      join({ tables }, owner) {
        for (const keep of [true, false]) tables.things.add({ owner, keep });
      },
      leave({ tables }, player) {
        for (const thing of tables.things.ownedBy(player)) if (thing.keep) thing.owner = undefined;
      },
    }),
  );
  const [leaver, other] = [run.join(), run.join()];
  run.leave(leaver.player);
  expect(other.rows('things').map(({ owner }) => owner)).toEqual([undefined, 2, 2]);
});

test('a kicked player hears the events before the kick, and a joiner those of their join', async () => {
  const run = await hosted(
    defineGame({ ...base, tickMs: 40, inputs: { swear: {} }, events: { told: { text: t.string() } } }).rules({
      join: (world, player) => world.emit('told', { text: 'welcome' }, { to: player }),
      on: {
        swear(world, player) {
          world.emit('told', { text: 'out' }, { to: player });
          world.kick(player, 'Language');
          expect(world.players.has(player)).toBe(true);
        },
      },
    }),
  );
  const player = run.seat();
  run.tick(3);
  const client = run.client(player);
  run.tick();
  client.send('swear');
  run.tick();
  expect(client.events.map(({ payload }) => payload.text)).toEqual(['welcome', 'out']);
  expect(run.reports).toContainEqual({ type: 'kicked', world: 1, player, reason: 'Language' });
});

test('options, the listing, scores and the end reach the server', async () => {
  const run = await hosted(
    defineGame({
      ...base,
      options: { prize: t.int().default(1), mode: t.enum('a', 'b').default('b') },
      inputs: { win: {} },
    }).rules({
      join: (world) => world.setListing({ phase: world.options.mode, open: false }),
      on: {
        win(world, player) {
          world.score(player, world.options.prize);
          world.end(`${world.players.info(player).name} won`);
        },
      },
    }),
    { prize: 7 },
  );
  const client = run.join();
  expect(run.reports).toEqual([{ type: 'listing', world: 1, listing: { phase: 'b', open: false } }]);
  expect(() => run.seat()).toThrow('Seats are closed');
  client.send('win');
  expect(run.ending()).toEqual({ cause: 'finished', reason: 'P1 won' });
  expect(run.writes.at(-1)).toMatchObject({
    effects: [{ kind: 'score', account: 1, points: 7 }],
    ending: run.ending(),
  });
});

test('the view of a player with no row starts at the centre, and later stays where it was', async () => {
  const run = await hosted(
    defineGame({
      ...base,
      space: { width: 1000, height: 100, region: 100 },
      tables: { posts: t.table({ x: t.x(), y: t.y() }), eyes: t.table({ x: t.x(), y: t.y() }) },
      inputs: { open: {}, shut: {} },
    }).rules({
      start({ tables }) {
        for (const x of [50, 550, 950]) tables.posts.add({ x, y: 0 });
      },
      on: { open: ({ tables }) => void tables.eyes.add({ x: 950, y: 0 }), shut: ({ tables }) => tables.eyes.clear() },
      view: ({ tables }) => ({ around: [...tables.eyes][0], width: 10, height: 10 }),
    }),
  );
  const client = run.join();
  const seen = () => client.rows('posts').map(({ x }) => x);
  expect(seen()).toEqual([550]);
  client.send('open');
  client.send('shut');
  expect(seen()).toEqual([950]);
});

test.for([
  [
    'a value out of range',
    (world) => void (world.globals.n = 11),
    'globals.n must be a whole number from 0 to 10, not 11',
  ],
  [
    'NaN',
    (world) => void world.tables.rows.add({ list: [Number.NaN] }),
    'rows.list[] must be a finite number, not NaN',
  ],
  [
    'a list spoilt in place',
    (world) => void world.tables.rows.add({ list: [] }).list.push('x'),
    'rows.list[] must be a finite number, not "x"',
  ],
  ['a misspelt field', (world) => void (world.globals.m = 1), 'Cannot add property m'],
  ['an unknown event', (world) => world.emit('boom', {}), 'The game has no event "boom"'],
  [
    'a range with one end',
    (world) => void world.random.float(10),
    'random.float needs both a min and a max, or neither',
  ],
  ['a rule that returns a promise', () => Promise.resolve(), 'Rules must be synchronous'],
])('%s fails its step with a clear error', async ([, rule, message]) => {
  const run = await hosted(
    defineGame({
      ...base,
      globals: { n: t.int({ min: 0, max: 10 }) },
      tables: { rows: t.table({ list: t.list(t.number()) }) },
      inputs: { go: {} },
    }).rules({ on: { go: rule } }),
  );
  run.join().send('go');
  expect(run.failures()).toMatchObject([
    { rule: 'on.go', outcome: 'undone', message: expect.stringContaining(message) },
  ]);
});

test.for([(world) => void world.globals.n++, (world) => void world.random.float()])(
  'a view cannot change the world',
  async (change) => {
    const run = await hosted(
      defineGame({ ...base, space: { width: 9, height: 9 }, globals: { n: t.int() } }).rules({
        view: (world) => change(world) ?? { around: undefined, width: 1, height: 1 },
      }),
    );
    run.seat();
    expect(run.failures()[0].message).toContain('may read the world, but not change it');
  },
);

test('an exception in a text mode closes that client alone', async () => {
  const run = await hosted(
    defineGame(base).rules({
      text: { open: (client) => ({ receive: (text) => client.write(JSON.parse(text).echo) }) },
    }),
  );
  const [careless, careful] = [run.link(run.seat()), run.link(run.seat())];
  careless.send('junk');
  careful.send('{"echo": "hi"}');
  expect(run.reports).toContainEqual({ type: 'closed', world: 1, link: 1, fault: expect.stringContaining('JSON') });
  expect([careful.output(), run.ending()]).toEqual([['hi'], undefined]);
});

test('real controls are not pushed out of the buffer by empty ones', async () => {
  const seen = [];
  const run = await hosted(
    defineGame({ ...base, tickMs: 40, controls: { n: t.int() } }).rules({
      step: (_world, _player, controls) => void (controls && seen.push(controls.n)),
    }),
  );
  const client = run.join();
  run.tick();
  for (const controls of [{ n: 7 }, ...Array(20).fill(undefined)]) client.control(controls);
  run.tick(10);
  expect(seen).toEqual([7]);
});

test('an optional field keeps a default given inside it, and can still be emptied', async () => {
  const n = t.optional(t.int().default(5));
  const run = await hosted(
    defineGame({
      ...base,
      globals: { n },
      options: { n },
      tables: { rows: t.table({ n }) },
      inputs: { put: { n } },
    }).rules({
      start({ tables, options }) {
        for (const row of [{}, { n: undefined }, options]) tables.rows.add(row);
      },
      on: { put: ({ tables }, _player, payload) => void tables.rows.add(payload) },
    }),
  );
  const client = run.join();
  client.send('put');
  client.send('put', { n: undefined });
  expect(client.rows('globals')[0].n).toBe(5);
  expect(client.rows('rows').map((row) => row.n)).toEqual([5, undefined, 5, 5, undefined]);
});

test("a text mode's view has only the game's own globals", async () => {
  const open = (client) => ({ receive: () => client.write(JSON.stringify(client.view())) });
  const run = await hosted(defineGame({ ...base, globals: { n: t.int() } }).rules({ text: { open } }));
  const link = run.link(run.seat());
  link.send('');
  expect(link.output()).toEqual(['{"globals":{"n":0}}']);
});
