// Checked by the compiler, and never run: a wrong name or payload must not compile, wherever an input is sent or handled.
import { type Bot, defineGame, t } from 'tickwell';
import { connect, type Seat } from 'tickwell/client';

const ships = defineGame({
  id: 'ships',
  name: 'Ships',
  tickMs: 40,
  seats: { max: 8 },
  options: { laps: t.int().default(3) },
  inputs: {
    fire: { gun: t.enum('port', 'starboard'), power: t.number().default(1) },
    plot: { course: t.list(t.record({ x: t.int(), y: t.int() })) },
    hail: { text: t.optional(t.string()) },
    surrender: {},
  },
  controls: { thrust: t.number() },
  events: { sunk: { by: t.player() }, dawn: {} },
  timers: { reload: { gun: t.int() } },
  serverInputs: { storm: { force: t.int() } },
  services: { ping: { request: {}, result: { ms: t.int() } } },
});
const bare = defineGame({ id: 'bare', name: 'Bare', seats: { max: 1 } });

const on = { fire() {}, plot() {}, hail() {}, surrender() {} };
const rest = { step() {}, onTimer: { reload() {} }, onServer: { storm() {} }, onResult: { ping() {} } };

// The server's side.
ships.rules({
  ...rest,
  on: {
    fire(_world, _player, { gun, power }) {
      power satisfies number;
      // @ts-expect-error: no such gun
      gun === 'bow';
    },
    // @ts-expect-error: no such field
    plot(_world, _player, { route: _route }) {},
    hail(_world, _player, { text }) {
      // @ts-expect-error: it may be absent
      text.length;
    },
    // @ts-expect-error: this input has no fields
    surrender(_world, _player, { why: _why }) {},
  },
  step(_world, _player, controls) {
    // @ts-expect-error: controls may be late
    controls.thrust;
    // @ts-expect-error: no such control
    controls?.rudder;
  },
  // @ts-expect-error: no such field
  onServer: { storm(_world, { wind: _wind }) {} },
  start(world) {
    world.emit('dawn', {});
    world.call('ping', {});
    // @ts-expect-error: no such event
    world.emit('dusk', {});
    // @ts-expect-error: this event has no fields
    world.emit('dawn', { hour: 6 });
    // @ts-expect-error: nor has this request
    world.call('ping', { host: 'a' });
    // @ts-expect-error: the timer's data is missing
    world.timers.set('reload', { afterMs: 1 });
  },
  // @ts-expect-error: the game saves nothing
  leave: (world, player) => world.save(player, { gold: 1 }),
});
// @ts-expect-error: a handler of no input
ships.rules({ ...rest, on: { ...on, ram() {} } });
// @ts-expect-error: and in a game that has none
bare.rules({ on: { ram() {} } });
// @ts-expect-error: a handler that takes another payload
ships.rules({ ...rest, on: { ...on, fire(_world, _player, _payload: { gun: number }) {} } });
// @ts-expect-error: a rejection is an object
ships.rules({ ...rest, on: { ...on, fire: () => 'No' } });

ships.rules({
  ...rest,
  on,
  text: {
    open: (client) => ({
      receive() {
        // @ts-expect-error: no such input
        client.send('ram');
        // @ts-expect-error: the payload is wrong
        client.send('fire', { gun: 'bow' });
        // @ts-expect-error: so are the controls
        client.control({ rudder: 1 });
      },
    }),
  },
});

export function bot(me: Bot<typeof ships>): void {
  // @ts-expect-error: no such input
  me.send('ram');
  // @ts-expect-error: no such control
  me.control({ thrust: 1, rudder: 1 });
}

// The client's side, however it came by its seat.
const session = await connect('http://localhost:8080');
const seat = await session.play(ships);
seat.send('fire', { gun: 'port' });
seat.send('hail');
// @ts-expect-error: no such gun
seat.send('fire', { gun: 'bow' });
// @ts-expect-error: a field is misspelt
seat.send('fire', { gun: 'port', pwer: 2 });
// @ts-expect-error: a field is missing
seat.send('fire', { power: 2 });
// @ts-expect-error: another input's payload
seat.send('hail', { gun: 'port' });
// @ts-expect-error: a nested field is wrong
seat.send('plot', { course: [{ x: 1, y: '2' }] });
// @ts-expect-error: this input has no fields
seat.send('surrender', { why: 'Tired' });
// @ts-expect-error: only the server may send this
seat.send('storm', { force: 9 });
declare const either: 'fire' | 'hail';
// @ts-expect-error: the payload fits only one of the inputs that the name may be
seat.send(either, { text: 'Ahoy' });
// @ts-expect-error: the controls are wrong
seat.control({ thrust: 'full' });
// @ts-expect-error: no such event
seat.onEvent('dusk', () => {});
// @ts-expect-error: no such option
session.play(ships, { options: { lap: 1 } });
// @ts-expect-error: no such input
(await session.join(1, { game: ships })).send('ram');
// @ts-expect-error: no such input
(await session.queue(ships)).send('ram');
// @ts-expect-error: a seat of another game
(await session.play(bare)) satisfies Seat<typeof ships>;

const empty = await session.play(bare);
// @ts-expect-error: the game has no inputs
empty.send('fire');
// @ts-expect-error: nor controls
empty.control({ thrust: 1 });
// @ts-expect-error: nor options
session.play(bare, { options: { laps: 1 } });
