import { describe, expect, test } from 'vitest';
import { defineGame, t } from '../../src/game/index.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { encodeStored } from '../../src/world/journal/records.js';
import { replay } from '../../src/world/journal/verify-replay.js';
import { hosted } from '../support/in-memory/hosted.js';

const idle = () => () => {};

function club(rules = {}, definition = {}) {
  return defineGame({
    id: 'club',
    name: 'Club',
    seats: { max: 3, bots: 3 },
    globals: { said: t.int(), hidden: t.int().visibleTo('nobody') },
    tables: { members: t.table({ player: t.owner(), name: t.string(), bot: t.boolean() }) },
    inputs: { say: { number: t.int() }, hide: {}, fill: { to: t.int() }, door: { open: t.boolean() } },
    events: { said: { number: t.int() } },
    saved: { visits: t.int() },
    ...definition,
  }).rules({
    join(world, player) {
      const { name, bot } = world.players.info(player);
      if (world.players.size > 3) throw new Error('Overfull');
      world.tables.members.add({ player, name, bot });
    },
    on: {
      say(world, player, { number }) {
        if (number < 0) return { reject: 'Negative' };
        world.globals.said += number;
        world.emit('said', { number });
        world.score(player, number);
        world.save(player, { visits: world.saved(player).visits + 1 });
      },
      hide: (world) => void world.globals.hidden++,
      fill: (world, _player, { to }) => world.setBots(to),
      door: (world, _player, { open }) => world.setListing({ open }),
    },
    bot: idle,
    ...rules,
  });
}

const botCount = (rig) => rig.reports.findLast(({ type }) => type === 'bots')?.count ?? 0;

describe.each([
  ['with ticks', 50],
  ['without ticks', undefined],
])('%s', (_kind, tickMs) => {
  async function open(rules = {}, definition = {}) {
    const game = club(rules, { tickMs, ...definition });
    const rig = await hosted(game);
    const client = rig.join();
    const namesAfter = (ms: number) => {
      rig.clock.advance(ms);
      return client.rows('members').map(({ name }) => name);
    };
    return { ...rig, game, client, namesAfter };
  }

  test('bots fill a world, give their seats to people, and come back', async () => {
    const rig = await open();
    expect(rig.namesAfter(900)).toEqual(['P1']);
    expect(rig.namesAfter(200)).toEqual(['P1', 'Bot 1', 'Bot 2']);
    expect(rig.client.rows('members').map(({ bot }) => bot)).toEqual([false, true, true]);
    expect(botCount(rig)).toBe(2);
    const second = rig.seat();
    expect(rig.namesAfter(50)).toEqual(['P1', 'Bot 1', 'P2']);
    rig.seat();
    expect([rig.namesAfter(5000), botCount(rig)]).toEqual([['P1', 'P2', 'P3'], 0]);
    rig.leave(second);
    expect([rig.namesAfter(1100), botCount(rig)]).toEqual([['P1', 'P3', 'Bot 1'], 1]);
  });

  test('with nobody there, bots stay only if the world ticks, and leave a seat free', async () => {
    const rig = await open();
    rig.clock.advance(2000);
    rig.leave(rig.client.player);
    rig.clock.advance(5000);
    expect(botCount(rig)).toBe(tickMs ? 2 : 0);
  });

  test('the rules set the number, and no bot enters closed seats', async () => {
    const { client, namesAfter, failures } = await open({}, { seats: { max: 3 } });
    expect(namesAfter(5000)).toEqual(['P1']);
    client.send('door', { open: false });
    client.send('fill', { to: 3 });
    expect(namesAfter(5000)).toEqual(['P1']);
    client.send('door', { open: true });
    expect(namesAfter(1100)).toEqual(['P1', 'Bot 1', 'Bot 2']);
    client.send('fill', { to: 2 });
    expect(namesAfter(50)).toEqual(['P1', 'Bot 1']);
    client.send('fill', { to: 4 });
    expect(failures()[0].message).toContain('world.setBots needs a whole number from 0 to 3');
  });

  test('a game that kicks each bot is not offered one after another', async () => {
    let offered = 0;
    const rig = await open({
      join(world, player) {
        if (world.players.info(player).bot && ++offered) world.kick(player);
      },
    });
    rig.clock.advance(10_000);
    expect([offered, botCount(rig), rig.ending()]).toEqual([1, 0, undefined]);
  });

  test('a replay matches without running a bot, and nothing is stored for one', async () => {
    let thoughts = 0;
    const rig = await open({ bot: (me) => () => me.send('say', { number: me.random.int(1, 1000 + thoughts++) }) });
    rig.client.send('fill', { to: 2 });
    rig.client.send('say', { number: 0 });
    rig.clock.advance(12_000);
    rig.ask('release', { checkpoint: true });
    const before = thoughts;
    const stored = { level: encodeStored({}), records: rig.writes.map(({ record }) => record) };
    const result = await replay(stored, async (bundle) => new LoadedGame(rig.game, bundle));
    const [{ said }] = rig.client.rows('globals');
    expect(said).toBeGreaterThan(0);
    expect(result).toMatchObject({ outcome: 'matched', state: { globals: { said } } });
    expect(thoughts).toBe(before);
    expect(rig.writes.flatMap(({ effects }) => effects).map(({ kind, account }) => `${kind} ${account}`)).toEqual([
      'score 1',
      'save 1',
    ]);
  });

  test('a resumed world keeps its bots and their number, and makes each anew', async () => {
    const made = [];
    const thinkers = new Set();
    const rig = await open({
      bot(me) {
        const serial = made.push(me.player);
        return () => void thinkers.add(serial);
      },
    });
    rig.client.send('fill', { to: 2 });
    rig.clock.advance(3000);
    const stored = rig.ask('release', {}).value;
    thinkers.clear();
    const { value } = rig.ask('restore', { stored, epoch: 1, nextSeq: stored.records[0].seq + 1, kept: true });
    expect(value).toMatchObject({ players: [{ name: 'P1' }], bots: 1 });
    rig.clock.advance(5000);
    expect([made, [...thinkers]]).toEqual([[2, 2], [2]]);
  });

  const oops = () => {
    throw new Error('Oops');
  };
  test.each([
    ['as it is made', oops, 'Oops'],
    ['in a thought', () => oops, 'Oops'],
    ['in a listener', (me) => me.onEvent('said', oops) ?? (() => me.send('say', { number: 1 })), 'Oops'],
    ['by being async', () => async () => {}, 'synchronous'],
    ['by a bad payload', (me) => () => me.send('say', { number: 'one' }), 'say.number'],
    ['by a flood', (me) => () => Array.from({ length: 65 }, () => me.send('hide')), 'at most 64 inputs'],
  ])('a bot that fails %s is dropped alone, and another comes later', async (_how, bot, reason) => {
    const rig = await open({ bot: (me) => (me.player === 2 ? bot(me) : idle()) });
    expect(rig.namesAfter(6000)).toEqual(['P1', 'Bot 2']);
    expect(rig.failures()).toMatchObject([{ rule: 'bot', count: 1, message: expect.stringContaining(reason) }]);
    expect(rig.namesAfter(10_000)).toEqual(['P1', 'Bot 2', 'Bot 1']);
  });
});

test('without ticks, a bot answers after a pause, and rests until it sees a change', async () => {
  const thoughts = [];
  const rig = await hosted(club({ bot: (me) => () => void thoughts.push(me.time) }, { seats: { max: 2, bots: 2 } }));
  const client = rig.join();
  rig.clock.advance(10_000);
  const written = rig.writes.length;
  rig.clock.advance(40_000);
  expect([thoughts.length, rig.writes.length]).toEqual([1, written]);
  client.send('hide');
  rig.clock.advance(10_000);
  expect(thoughts).toHaveLength(1);
  client.send('say', { number: 1 });
  rig.clock.advance(10_000);
  expect(thoughts).toHaveLength(2);
  expect(thoughts[1]).toBeGreaterThanOrEqual(60_500);
  expect(thoughts[1]).toBeLessThanOrEqual(61_500);
});

test('without ticks, a bot whose input was rejected gets to try another', async () => {
  const numbers = [-1, 7];
  const bot = (me) => () => void (numbers.length && me.send('say', { number: numbers.shift() }));
  const rig = await hosted(club({ bot }, { seats: { max: 2, bots: 2 } }));
  const client = rig.join();
  rig.clock.advance(5000);
  expect(client.rows('globals')[0].said).toBe(7);
});

test('bots share the ticks between them, and their controls are held from one thought to the next', async () => {
  const thoughts = [];
  const steps = [];
  const rules = {
    join() {},
    step: (_world, _player, controls) => void (controls && steps.push(controls.speed)),
    bot: (me) => () => {
      thoughts.push(me.time);
      me.control({ speed: 5 });
    },
  };
  const rig = await hosted(club(rules, { tickMs: 20, seats: { max: 200, bots: 100 }, controls: { speed: t.int() } }));
  rig.tick(100);
  thoughts.length = steps.length = 0;
  rig.tick(5);
  expect([...new Set(thoughts)].map((time) => thoughts.filter((other) => other === time).length)).toEqual([
    20, 20, 20, 20, 20,
  ]);
  expect(steps).toEqual(Array(500).fill(5));
});

test('a bot sees and hears only what its player would', async () => {
  const seen = { heard: [] };
  const game = defineGame({
    id: 'fog',
    name: 'Fog',
    tickMs: 100,
    seats: { max: 2, bots: 2 },
    space: { width: 8000, height: 8000 },
    globals: { deck: t.int().default(9).visibleTo('nobody') },
    tables: {
      units: t.table({ player: t.owner(), x: t.x(), y: t.y(), card: t.int().visibleTo('owner') }),
      notes: t.table({ text: t.string(), seenBy: t.audience() }).visibleTo('seenBy'),
      traps: t.table({ x: t.x(), y: t.y() }).visibleTo('nobody'),
    },
    events: { whisper: { text: t.string() } },
  }).rules({
    join({ tables }, player) {
      for (const x of [100, 7000]) tables.units.add({ player, x, y: 100, card: player });
      tables.notes.add({ text: `For ${player}`, seenBy: player });
      tables.traps.add({ x: 100, y: 100 });
    },
    tick(world) {
      for (const player of world.players) world.emit('whisper', { text: `To ${player}` }, { to: player });
      world.emit('whisper', { text: 'Far' }, { at: { x: 7000, y: 7000 } });
    },
    view: () => ({ around: { x: 100, y: 100 }, width: 500, height: 500 }),
    bot(me) {
      me.onEvent('whisper', ({ text }) => seen.heard.push(text));
      return () => void Object.assign(seen, { state: me.state, mine: me.mine });
    },
  });
  const rig = await hosted(game);
  rig.seat();
  rig.tick(20);
  const id = expect.any(Number);
  const own = [100, 7000].map((x) => ({ id, player: 2, x, y: 100, card: 2 }));
  expect(seen.state).toEqual({
    globals: {},
    units: [{ id, player: 1, x: 100, y: 100 }, ...own],
    notes: [{ id, text: 'For 2' }],
  });
  expect(seen.mine).toEqual({ units: own, notes: [] });
  expect([...new Set(seen.heard)]).toEqual(['To 2']);
});

test('seats.bots needs a bot, and has to fit', () => {
  expect(() => club({ bot: undefined })).toThrow('seats.bots needs a bot');
  expect(() => club({}, { seats: { max: 2, bots: 3 } })).toThrow(
    'seats.bots must be a whole number from 0 to seats.max',
  );
});
