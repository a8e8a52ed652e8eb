import { type Bot, type Controls, defineGame, type Resource, type Row, t, type World } from 'tickwell';

// A ticking game that uses as much of the game API as it can. Only a player's input draws a random number or changes
// what a visit reports, so a visit reports the same however many ticks have passed.

export const quarry = defineGame({
  id: 'quarry',
  name: 'Quarry',
  description: 'Dig up rocks',
  version: 3,
  tickMs: 50,
  seats: { max: 6, overflow: 'spectate', holdMs: 600_000, bots: 3 },
  leaderboard: 'total',
  space: { x: -500, y: -500, width: 4000, height: 4000, region: 250 },
  options: { depth: t.int({ min: 1, max: 9 }).default(2) },
  level: { veins: t.list(t.int()) },
  profile: { team: t.enum('red', 'blue') },
  saved: { gold: t.int(), finds: t.list(t.string(16)), rank: t.int().visibleTo('nobody') },
  globals: {
    motto: t.string(40).default('Dig ⛏'),
    blasts: t.int(),
    stock: t.map(t.string(8), t.int(), 16),
    flag: t.bytes(8),
    lastDig: t.optional(t.record({ by: t.player(), rock: t.ref('rocks') })),
    secret: t.int().default(77).visibleTo('nobody'),
  },
  tables: {
    miners: t.table({
      player: t.owner(),
      name: t.string(32),
      x: t.x(0.25),
      y: t.y(0.25),
      size: t.radius(0.5),
      heading: t.angle(256),
      bag: t.list(t.int(), 64).visibleTo('owner'),
      tired: t.boolean().default(false),
    }),
    rocks: t.table({
      tag: t.string(8).key(),
      x: t.x(1),
      y: t.y(1),
      width: t.width(1),
      height: t.height(1),
      worth: t.number({ min: 0, max: 100, step: 0.5 }),
    }),
    plans: t.table({ text: t.string(), seenBy: t.audience() }).visibleTo('seenBy'),
    carts: t.table({ x: t.x(), y: t.y() }),
  },
  lagCompensation: ['rocks'],
  controls: { toX: t.int({ min: 0, max: 400 }), rest: t.boolean() },
  inputs: { dig: { reach: t.int({ min: 1, max: 2000 }) }, locate: {}, wave: {} },
  events: {
    dug: { tag: t.string(), counts: t.list(t.int()), fuseIsLit: t.boolean() },
    blasted: { power: t.int() },
    waved: { by: t.player() },
  },
  timers: { fuse: { power: t.int() } },
  serverInputs: { proclaim: { motto: t.string(40) } },
});

type Quarry = typeof quarry;

const YEAR_MS = 365 * 86_400_000;

const digCount: Resource<Quarry, { digs: number }> = {
  create: () => ({ digs: 0 }),
  save: ({ digs }) => Uint8Array.of(digs),
  load: ([digs]) => ({ digs }),
};

function walk(miner: Row<Quarry, 'miners'>, { toX, rest }: Controls<Quarry>): void {
  miner.x += Math.max(-50, Math.min(50, toX - miner.x));
  miner.tired = rest;
}

function addRock({ tables, random }: World<Quarry>, tag: string, x: number): void {
  tables.rocks.add({ tag, x, y: random.int(0, 200), width: 10, height: 20, worth: random.float(1, 99) });
}

function bot(me: Bot<Quarry>) {
  let waves = 0;
  me.onEvent('waved', () => void waves++);
  return () => {
    me.control({ toX: me.random.int(0, 400), rest: waves > 0 && me.mine.miners.length > 0 });
    if (me.state.rocks.length > me.level.veins.length) me.send('wave');
  };
}

export default quarry.rules({
  outside: {
    load: async ({ depth }) => ({ veins: [depth, depth * 2] }),
    admit: ({ name }) => (name === 'nobody' ? { reject: 'Not you' } : { team: name === 'bo' ? 'blue' : 'red' }),
  },
  resources: { digCount },
  // After a crash, all play is then in the journal.
  durability: { snapshotMs: 3_600_000 },
  start(world) {
    for (let i = 0; i < 12; i++) addRock(world, `rock ${i}`, i * 30);
    addRock(world, 'far', 3400);
    for (const team of ['red', 'blue']) world.tables.plans.add({ text: `The plan of ${team}`, seenBy: team });
    world.tables.carts.add({ x: 0, y: 0 });
    world.timers.set('fuse', { afterMs: YEAR_MS, key: 'long' }, { power: 1000 });
    world.setListing({ phase: 'digging' });
  },
  join(world, player, { team }) {
    const { name, bot } = world.players.info(player);
    world.tables.miners.add({ player, name, x: 0, y: 100, size: 4, heading: 1, bag: [] });
    if (!bot) world.groups.add(team, player);
  },
  step(world, player, controls) {
    if (controls) for (const miner of world.tables.miners.ownedBy(player)) walk(miner, controls);
  },
  tick(world) {
    for (const cart of world.tables.carts) cart.x = world.tick % 100;
  },
  on: {
    dig(world, player, { reach }) {
      const { rocks, miners } = world.tables;
      const [miner] = miners.ownedBy(player);
      const near = rocks.near(miner, reach);
      if (!near.length) return { reject: 'No rock is in reach' };
      const rock = world.random.pick(world.random.shuffle(near));
      const counts = [
        near.length,
        rocks.within({ x: 0, y: 0, width: 200, height: 200 }).length,
        rocks.along({ x: 0, y: 100 }, { x: 400, y: 100 }, 40).length,
        world.asSeenBy(player).tables.rocks.near({ x: 3400, y: 100 }, 200).length,
        world.groups.members('red').length,
        Number(rocks.byKey(rock.tag) === rocks.get(rock.id)),
        ++world.resource(digCount).digs,
        world.globals.secret,
      ];
      const worth = Math.ceil(rock.worth);
      miner.bag.push(worth);
      rocks.remove(rock);
      world.globals.stock.set(rock.tag, worth);
      world.globals.flag = Uint8Array.of(worth, miner.bag.length);
      world.globals.lastDig = { by: player, rock: rock.id };
      const { gold, finds, rank } = world.saved(player);
      world.save(player, { gold: gold + worth, finds: [...finds, rock.tag], rank: rank + 1 });
      world.score(player, worth);
      const fuseIsLit = world.timers.remaining('fuse', 'long') !== undefined;
      world.emit('dug', { tag: rock.tag, counts, fuseIsLit }, { to: player });
      world.timers.set('fuse', { afterMs: 100, key: player }, { power: worth });
    },
    /** Tells which copy of the code runs. */
    locate: () => ({ reject: import.meta.url.slice(-200) }),
    wave(world, player) {
      world.emit('waved', { by: player }, { at: world.tables.miners.ownedBy(player)[0] });
    },
  },
  onTimer: {
    fuse(world, { power }) {
      world.globals.blasts++;
      world.emit('blasted', { power });
    },
  },
  onServer: {
    proclaim(world, { motto }) {
      world.globals.motto = motto;
    },
  },
  view: (world, player) => ({ around: world.tables.miners.ownedBy(player)[0], width: 1200, height: 1200 }),
  spectatorView: () => ({ around: { x: 3400, y: 100 }, width: 400, height: 400 }),
  bot,
  text: {
    idleMs: 600_000,
    open: (client) => ({
      receive(line) {
        const { plans, miners } = client.view();
        const name = miners.find(({ player }) => player === client.player)?.name;
        client.write(`${line.trim()}: ${name}, ${plans.map(({ text }) => text)}, ${client.send('wave').ok}\n`);
      },
      close: () => client.write('Bye\n'),
    }),
  },
  adapters: {
    '/quarry-feed': {
      open: (client) => ({ receive: (data) => client.write(data) }),
      broadcast: ({ globals }) => globals.motto,
    },
  },
});
