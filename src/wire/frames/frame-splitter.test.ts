import fc from 'fast-check';
import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { hosted } from '../../../test/support/in-memory/hosted.js';
import { Feed } from '../../gateway/fanout/feed.js';
import { GameCodec } from '../codecs/game-codec.js';
import { ClientState } from './client-state.js';
import { FrameSplitter } from './frame-splitter.js';
import { readWorldFrame, SPECTATORS } from './world-frame.js';

const SIZE = 2000;

/** Players wander with their views, among rows and events for everyone, for a team and for one. */
const game = defineGame({
  id: 'wander',
  name: 'Wander',
  tickMs: 40,
  seats: { max: 100 },
  space: { x: 0, y: 0, width: SIZE, height: SIZE, region: 200 },
  tables: {
    walkers: t.table({ x: t.number(), y: t.number(), owner: t.owner(), secret: t.int().visibleTo('owner') }),
  },
  events: { shout: { n: t.int() } },
  inputs: { poke: { isRude: t.boolean() } },
  controls: { push: t.int() },
}).rules({
  join(world, player) {
    world.tables.walkers.add({ x: (player * 370) % SIZE, y: (player * 910) % SIZE, owner: player, secret: 0 });
    if (player % 2) world.groups.add('odd', player);
  },
  step() {},
  on: { poke: (_world, _player, { isRude }) => (isRude ? { reject: 'Rude' } : undefined) },
  tick(world) {
    for (const walker of world.tables.walkers) {
      if (world.random.float() < 0.7) walker.x = (walker.x + 90 * world.random.float()) % SIZE;
      if (world.random.float() < 0.3) walker.secret++;
      if (world.random.float() < 0.2) world.emit('shout', { n: walker.id }, { at: walker });
      if (world.random.float() < 0.1) world.emit('shout', { n: 0 }, { to: [walker.owner, 'odd'] });
    }
  },
  view: (world, player) => ({
    around: [...world.tables.walkers].find(({ owner }) => owner === player),
    width: 300,
    height: 300,
  }),
  spectatorView: (world) => ({ around: { x: world.time % SIZE, y: 900 }, width: 300, height: 300 }),
});

/** Each gateway has two feeds with the same clients: one is given whole frames, and the other cut ones. */
async function splitWorld(gatewayCount: number) {
  const run = await hosted(game);
  const splitter = new FrameSplitter<(typeof gateways)[number]>(0);
  const inFlight: Uint8Array[] = [];
  run.divertFrames((frame) => inFlight.push(frame.slice()));
  const source = { epoch: 0, tickMs: 40, watch() {}, unwatch() {} };
  const gateways = Array.from({ length: gatewayCount }, () => {
    const watch = (viewer: number) => {
      splitter.watch(gateway, viewer);
      run.tell({ type: 'watch', viewer });
    };
    const unwatch = (viewer: number) => splitter.unwatch(gateway, viewer) && run.tell({ type: 'unwatch', viewer });
    const gateway = {
      whole: new Feed(source, run.clock),
      cut: new Feed({ ...source, watch, unwatch }, run.clock),
      got: [] as Uint8Array[],
    };
    return gateway;
  });

  function client(gateway: number, viewer: number) {
    const self = { viewer, backlog: 0, whole: [] as string[], cut: [] as string[], stop: () => {} };
    const stops = (['whole', 'cut'] as const).map((kind) =>
      gateways[gateway][kind].subscribe(viewer, {
        send: (frame) => self[kind].push(Buffer.from(frame).toString('hex')),
        backlog: () => self.backlog,
        giveUp() {},
      }),
    );
    self.stop = () => stops.map((stop) => stop());
    return self;
  }

  function deliver() {
    const frames = inFlight.splice(0);
    for (const frame of frames) {
      for (const { whole } of gateways) whole.receive(frame);
      splitter.split(frame, (gateway, cut) => {
        gateway.got.push(cut === frame ? cut : cut.slice());
        gateway.cut.receive(cut);
      });
    }
    return frames;
  }

  return { run, splitter, gateways, client, deliver };
}

const actions = fc.array(
  fc.record({
    what: fc.constantFrom('join', 'join', 'spectate', 'move', 'go', 'stall', 'drain', 'act', 'act', 'tick', 'lag'),
    who: fc.nat(99),
    where: fc.nat(99),
  }),
  { minLength: 60, maxLength: 120 },
);

test('clients get the same bytes from cut frames as from whole ones', async () => {
  let compared = 0;
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 4 }), actions, async (gatewayCount, script) => {
    const { run, client, deliver } = await splitWorld(gatewayCount);
    const everyone = [];
    const present = [];
    const add = (where: number, viewer: number) => present.push(everyone[everyone.push(client(where, viewer)) - 1]);
    for (const { what, who, where } of script) {
      const someone = present[who % present.length];
      if (what === 'join' || what === 'spectate') add(where % gatewayCount, what === 'join' ? run.seat() : SPECTATORS);
      else if (someone && (what === 'move' || what === 'go')) {
        someone.stop();
        present.splice(present.indexOf(someone), 1);
        if (what === 'move') add(where % gatewayCount, someone.viewer);
      } else if (someone && (what === 'stall' || what === 'drain')) someone.backlog = what === 'stall' ? 2 ** 30 : 0;
      else if (someone?.viewer && what === 'act') {
        const { send, control } = run.sender(someone.viewer);
        send('poke', { isRude: where % 2 === 0 });
        control({ push: where });
      }
      if (what === 'tick' || what === 'lag' || who % 2) run.tick();
      if (what !== 'lag' && where % 3) deliver();
    }
    expect(run.failures()).toEqual([]);
    for (const { whole, cut } of everyone) {
      expect(cut).toEqual(whole);
      compared += cut.length;
    }
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 60), endOnFailure: true });
  expect(compared).toBeGreaterThan(10_000);
});

test('a destination gets only the items of its own viewers, and a lone one gets the frame itself', async () => {
  const { run, splitter, gateways, client, deliver } = await splitWorld(2);
  const players = Array.from({ length: 20 }, () => run.seat());
  for (const player of players.slice(1)) client(0, player);
  run.tick();
  expect(deliver().at(-1)).toBe(gateways[0].got.at(-1));

  client(1, players[0]);
  for (let tick = 0; tick < 50; tick++) {
    for (const player of players) run.sender(player).send('poke', { isRude: true });
    run.tick();
  }
  deliver();
  expect(run.failures()).toEqual([]);
  const [viewers, strays] = [new Set(), []];
  let seen = new Set<number>();
  const copied: number[] = [];
  const check = (...cells: number[]) => strays.push(...cells.filter((cell) => !seen.has(cell)));
  for (const frame of gateways[1].got)
    readWorldFrame(frame, 0, {
      delta: (cell) => check(cell),
      full: (cell) => copied.push(cell),
      event: (cells) => check(...cells),
      input: (viewer) => viewers.add(viewer),
      controls: (viewer) => viewers.add(viewer),
      view(viewer, _fresh, cells) {
        viewers.add(viewer);
        seen = new Set(cells);
        check(...copied.splice(0));
      },
    });
  expect([[...viewers], strays, copied]).toEqual([[players[0]], [], []]);
  expect(splitter.unwatch(gateways[0], players[0])).toBe(false);
  expect(splitter.unwatch(gateways[1], players[0])).toBe(true);
});

test('a client that is given the late view of the one before it misses no change', async () => {
  const { run, client, deliver } = await splitWorld(2);
  const player = run.seat();
  const stays = client(1, run.seat());
  const first = client(0, player);
  run.tick();
  first.stop();
  run.tick(5);
  const second = client(0, player);
  run.tick(5);
  deliver();
  const third = client(1, player);
  run.tick();
  deliver();
  const walkersOf = (frames: string[]) => {
    const state = new ClientState(GameCodec.of(game.schema));
    for (const frame of frames) state.apply(Buffer.from(frame, 'hex'));
    return state.tables.find(({ name }) => name === 'walkers').list.toSorted((a, b) => a.id - b.id);
  };
  expect([stays.cut.length, second.cut]).toEqual([12, second.whole]);
  expect(walkersOf(second.cut)).toEqual(walkersOf(third.cut));
});

test('a frame of another epoch goes nowhere', async () => {
  const { run, client, deliver } = await splitWorld(1);
  client(0, run.seat());
  run.tick();
  const later = new FrameSplitter(1);
  const sentTo = [];
  later.watch('gateway', 1);
  later.split(deliver()[0], (to) => sentTo.push(to));
  expect(sentTo).toEqual([]);
});
