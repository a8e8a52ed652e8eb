// Checked by the compiler, and never run: each @ts-expect-error is a mistake that must not compile.
import { type Bot, defineGame, type Player, type Row, t, type World } from 'tickwell';
import { connect, type Seat } from 'tickwell/client';

const coins = defineGame({
  id: 'coins',
  name: 'Coins',
  tickMs: 40,
  seats: { max: 50, overflow: 'spectate' },
  space: { width: 4000, height: 4000 },
  options: { speed: t.number().default(8) },
  globals: { phase: t.enum('warm-up', 'play') },
  tables: {
    runners: t.table({
      player: t.owner(),
      x: t.x(0.25),
      y: t.y(0.25),
      heading: t.angle().visibleTo('owner'),
      bag: t.list(t.int()).default([]).visibleTo('nobody'),
    }),
    coins: t.table({ x: t.x(1), y: t.y(1) }),
    deck: t.table({ card: t.int() }).visibleTo('nobody'),
  },
  inputs: { steer: { heading: t.angle() }, wave: {} },
  events: { collected: { by: t.player() } },
  timers: { over: {} },
});

function collect(world: World<typeof coins>, runner: Row<typeof coins, 'runners'>): void {
  for (const coin of world.tables.coins.near(runner, 20)) {
    world.tables.coins.remove(coin);
    runner.bag.push(coin.id);
    world.emit('collected', { by: runner.player }, { at: runner });
  }
  // @ts-expect-error: a number is not a player
  world.emit('collected', { by: 1 });
  // @ts-expect-error: no such phase
  world.globals.phase = 'over';
  // @ts-expect-error: y is missing
  world.tables.coins.add({ x: 1 });
  // @ts-expect-error: ids are the engine's
  runner.id = 1;
  // @ts-expect-error: no such timer
  world.timers.set('start', { afterMs: 1 });
}

const on = { steer() {}, wave: () => ({ reject: 'Not now' }) };
const onTimer = { over() {} };

coins.rules({
  join(world, player) {
    world.tables.runners.add({ player, x: 2000, y: 2000, heading: 0 });
    world.timers.set('over', { afterMs: world.options.speed });
  },
  on: {
    steer(world, player, { heading }) {
      if (world.globals.phase !== 'play') return { reject: 'Wait for the start' };
      for (const runner of world.tables.runners.ownedBy(player)) runner.heading = heading;
    },
    wave() {},
  },
  onTimer: { over: (world) => world.end() },
  tick(world) {
    for (const runner of world.tables.runners) collect(world, runner);
  },
  view: (world, player) => ({ around: world.tables.runners.ownedBy(player)[0], width: 1920, height: 1080 }),
});

// @ts-expect-error: rules are synchronous
coins.rules({ on, onTimer, async tick() {} });
// @ts-expect-error: so are handlers
coins.rules({ on: { ...on, async wave() {} }, onTimer });
// @ts-expect-error: an input has no handler
coins.rules({ on: { steer() {} }, onTimer });
// @ts-expect-error: no input has one
coins.rules({ onTimer });

const session = await connect('http://localhost:8080');
const seat: Seat<typeof coins> = await session.play(coins, { options: { speed: 4 } });
seat.send('wave');
const result = await seat.send('steer', { heading: 0 });
if (!result.ok) result.reason satisfies string;
seat.interpolated().runners[0].x satisfies number;
seat.mine.runners[0].heading satisfies number;
seat.onEvent('collected', ({ by }) => by satisfies Player);
// @ts-expect-error: another's heading may be absent
seat.state.runners[0].heading satisfies number;
// @ts-expect-error: nobody is sent this field
seat.state.runners[0].bag;
// @ts-expect-error: nor this table
seat.state.deck;
// @ts-expect-error: no such input
seat.send('stear', { heading: 0 });
// @ts-expect-error: the payload is wrong
seat.send('steer', { heading: 'north' });
// @ts-expect-error: the payload is missing
seat.send('steer');

const generic: Seat = await session.play('anything');
generic.send('jump', { height: 1 });
generic.send('wave');
generic.onEvent('landed', (payload) => payload.where);
for (const { name } of generic.schema.tables) for (const row of generic.state[name]) row.id satisfies number;
generic.state.players[0].score satisfies unknown;

function bot(me: Bot<typeof coins>): () => void {
  me.onEvent('collected', ({ by }) => by === me.player);
  // @ts-expect-error: a bot is not shown a secret either
  me.state.deck;
  // @ts-expect-error: the payload is wrong
  me.send('steer', { heading: 'north' });
  return () => me.send('steer', { heading: me.mine.runners[0].heading + me.options.speed });
}
coins.rules({ on, onTimer, bot });
// @ts-expect-error: a thought is synchronous
coins.rules({ on, onTimer, bot: () => async () => {} });

coins.rules({
  on,
  onTimer,
  text: {
    open: (client) => ({ receive: () => client.send('wave'), close: (reason) => client.write(reason ?? 'Bye') }),
  },
});
// @ts-expect-error: so is a text mode
coins.rules({ on, onTimer, text: { open: () => ({ async receive() {} }) } });
// @ts-expect-error: in each of its handlers
coins.rules({ on, onTimer, text: { open: () => ({ receive() {}, events: { async collected() {} } }) } });
// @ts-expect-error: and an adapter
coins.rules({ on, onTimer, adapters: { '/feed': { open: () => ({ receive() {}, async update() {} }) } } });
// @ts-expect-error: a range has two ends
coins.rules({ on, onTimer, start: (world) => void world.random.float(10) });
