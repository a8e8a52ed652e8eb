import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { MAX_BACKLOG_BYTES, MAX_STALL_MS } from '../../src/gateway/fanout/feed.js';
import { hosted } from '../support/in-memory/hosted.js';

const field = defineGame({
  id: 'field',
  name: 'Field',
  tickMs: 40,
  seats: { max: 9 },
  space: { width: 4000, height: 400, region: 400 },
  globals: { eye: t.number().visibleTo('nobody') },
  tables: {
    dots: t.table({
      x: t.x(0.25),
      y: t.y(0.25),
      speed: t.number().visibleTo('nobody'),
      note: t.string(5000).default(''),
    }),
  },
  inputs: {
    add: { count: t.int(), x: t.number(), speed: t.number().default(0), note: t.string(5000).default('') },
    clear: {},
    look: { x: t.number() },
    ring: { x: t.number(), text: t.string(5000).default('') },
  },
  events: { bell: { x: t.number(), text: t.string(5000) } },
}).rules({
  on: {
    add({ tables }, _player, { count, ...dot }) {
      for (let i = 0; i < count; i++) tables.dots.add({ ...dot, y: i % 400 });
    },
    clear: ({ tables }) => tables.dots.clear(),
    look({ globals }, _player, { x }) {
      globals.eye = x;
    },
    ring: (world, _player, bell) => world.emit('bell', bell, { at: { x: bell.x, y: 0 } }),
  },
  tick({ tables }) {
    for (const dot of tables.dots) if (dot.speed) dot.x += dot.speed;
  },
  view: ({ globals }) => ({ around: { x: globals.eye, y: 0 }, width: 900, height: 900 }),
});

async function play() {
  const run = await hosted(field);
  const client = run.join();
  run.tick();
  const act = (name, payload?) => {
    client.send(name, payload);
    run.tick();
    return client.frames.at(-1);
  };
  return { run, client, act, lastSize: () => client.bytes.at(-1).length };
}

test('a still row costs nothing, and steady motion a few bits', async () => {
  const { run, act, lastSize } = await play();
  run.tick();
  const empty = lastSize();
  act('add', { count: 1000, x: 10 });
  run.tick();
  expect(lastSize()).toBe(empty);
  act('add', { count: 100, x: 10, speed: 2.5 });
  run.tick(2);
  expect((lastSize() - empty) * 8).toBeLessThan(100 * 5);
});

test('a row is one object across regions, and the client hears how it went', async () => {
  const { run, client, act } = await play();
  const [{ values: dot }] = act('add', { count: 1, x: 390, speed: 8 }).added;
  const from = client.frames.length;
  run.tick(5);
  expect(client.rows('dots')[0]).toBe(dot);
  expect(dot.x).toBe(438);
  expect(client.frames.slice(from).flatMap(({ added, removed }) => [...added, ...removed])).toEqual([]);
  expect(act('look', { x: 3000 }).removed).toMatchObject([{ values: dot, destroyed: false }]);
  expect(act('look', { x: 0 }).added).toHaveLength(1);
  expect(act('clear').removed).toMatchObject([{ destroyed: true }]);
});

test('an event at a place reaches only those who see it', async () => {
  const { client, act } = await play();
  act('ring', { x: 100 });
  act('ring', { x: 3000 });
  act('look', { x: 3000 });
  act('ring', { x: 3001 });
  expect(client.events.map(({ payload }) => payload.x)).toEqual([100, 3001]);
});

test('a state of many megabytes decodes exactly, in a delta and for a late joiner', async () => {
  const { run, client, act } = await play();
  const note = 'é'.repeat(100);
  act('add', { count: 40_000, x: 5, note });
  const late = run.join();
  run.tick();
  expect(late.bytes[0].length).toBeGreaterThan(8_000_000);
  for (const rows of [client.rows('dots'), late.rows('dots')]) {
    expect(rows).toHaveLength(40_000);
    expect(rows.every((row, i) => row.note === note && row.x === 5 && row.y === i % 400)).toBe(true);
  }
});

test('a client that falls behind is skipped, then gets a fresh view and every event', async () => {
  const { run, client, act } = await play();
  client.backlog = MAX_BACKLOG_BYTES * 2;
  run.tick();
  const sent = client.frames.length;
  act('add', { count: 3, x: 10, speed: 1 });
  act('ring', { x: 1 });
  act('ring', { x: 2 });
  run.tick(20);
  expect(client.frames).toHaveLength(sent);
  client.backlog = 0;
  run.tick(4);
  expect(client.frames[sent]).toMatchObject({ fresh: true, lastInput: 3 });
  expect(client.rows('dots').map(({ x }) => x)).toEqual([37, 37, 37]);
  expect(client.events.map(({ payload }) => payload.x)).toEqual([1, 2]);
});

test.for(['time', 'events'])(
  'a client that never drains is given up after too much %s, and no one else',
  async (what) => {
    const { run, client, act } = await play();
    const stuck = run.join();
    run.tick();
    stuck.backlog = MAX_BACKLOG_BYTES * 2;
    run.tick(2);
    expect(stuck.gaveUp).toBe(false);
    if (what === 'time') run.clock.advance(MAX_STALL_MS + 100);
    else for (let i = 0; i < 250; i++) act('ring', { x: 0, text: 'x'.repeat(5000) });
    expect([stuck.gaveUp, client.gaveUp]).toEqual([true, false]);
  },
);

test('play goes on past 16 bits of ticks', async () => {
  const { run, client, act } = await play();
  act('add', { count: 1, x: 0, speed: 0.01 });
  run.tick(70_000 - 2);
  expect(client.clientState).toMatchObject({ tick: 70_000, time: 2_800_000 });
  expect(client.rows('dots')[0].x).toBe(700);
});
