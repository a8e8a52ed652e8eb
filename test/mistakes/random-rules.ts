import fc from 'fast-check';
import { defineGame, t } from '../../src/game/index.js';

// A game whose rules are lists of random deeds. A script that `fails` does its deeds, and then fails in that way.

const nth = (items, n) => [...items][n % Math.max(1, [...items].length)];
const thing = (world, n) => nth(world.tables.things, n);
const someone = (world, n) => nth(world.players, n);
const GROUPS = ['red', 'blue'];

const counter = {
  create: () => ({ notes: [] }),
  save: ({ notes }) => Uint8Array.from(notes),
  load: (bytes) => ({ notes: [...bytes] }),
};

const withThing = (deed) => (world, a, b) => thing(world, a) && deed(thing(world, a), b, world, a);
const withPlayer = (deed) => (world, a, b) => someone(world, a) && deed(world, someone(world, a), b);
const capped = (list, item) => list.length < 6 && list.push(item);

const DEEDS = {
  add(world, a, b) {
    const name = `n${a % 12}`;
    const seenBy = ['all', 'all', 'owner', ...GROUPS][b % 5];
    if (!world.tables.things.byKey(name))
      world.tables.things.add({ name, owner: someone(world, b), x: a * 9, y: b * 9, seenBy, bag: [{ n: a }] });
  },
  remove: withThing((row, b, world) => {
    world.tables.things.remove(row);
    row.x = b;
    row.bag.length = 0;
  }),
  clear: (world, a) => a < 15 && world.tables.things.clear(),
  move: withThing((row, b) => Object.assign(row, { x: b * 9, y: (row.y + b * 30) % 900, radius: b % 40 })),
  rename: withThing((row, b, world) => world.tables.things.byKey(`n${b % 12}`) ?? (row.name = `n${b % 12}`)),
  give: withThing((row, b, world) => (row.owner = someone(world, b))),
  hide: withThing((row, b) => (row.seenBy = ['all', 'nobody', ...GROUPS][b % 4])),
  push: withThing((row, b) => capped(row.bag, { n: b })),
  poke: withThing((row, b) => row.bag.length && (nth(row.bag, b).n += 1)),
  share: withThing((row, b, world) => thing(world, b).bag.length && capped(row.bag, thing(world, b).bag[0])),
  replace: withThing((row, b) => (row.bag = [{ n: b }])),
  map: ({ globals }, a, b) => (b % 3 ? globals.marks.set(`k${a % 4}`, b) : globals.marks.delete(`k${a % 4}`)),
  bytes: ({ globals }, a, b) => (globals.bytes[a % 2] = b),
  look(world, a, b) {
    const { things } = world.tables;
    const found = [...things.near({ x: a * 9, y: b * 9 }, 300), ...things.ownedBy(someone(world, a) ?? 0)];
    world.globals.seen = found.reduce((sum, row) => (sum * 31 + row.id) % 1e6, things.size);
  },
  draw: (world, a) => (world.globals.dice = world.random.shuffle(Array.from({ length: a }, (_, i) => i))[0] ?? 0),
  timer: (world, a, b) => world.timers.set('bell', { afterMs: (a % 3) * 50 + 50, key: b % 4 }, { rings: [a] }),
  untimer: (world, _a, b) => world.timers.clear('bell', b % 4),
  enter: withPlayer((world, player, b) => world.groups.add(GROUPS[b % 2], player)),
  exit: withPlayer((world, player, b) => world.groups.remove(GROUPS[b % 2], player)),
  emit: (world, a, b) => world.emit('said', { n: a }, b % 2 ? {} : { to: GROUPS[a % 2] }),
  score: withPlayer((world, player, b) => world.score(player, b)),
  rate: (world) => world.players.size > 1 && world.rate([...world.players]),
  save: withPlayer((world, player, b) => world.save(player, { gold: world.saved(player).gold + b })),
  call: (world, a) => world.call('ask', { n: a }),
  kick: withPlayer((world, player, b) => b < 40 && world.kick(player)),
  list: (world, a) => world.setListing({ phase: `phase ${a % 3}` }),
  resource(world, a) {
    const { notes } = world.resource(counter);
    world.globals.noted = notes.push(a) + notes[0];
  },
};

const FAULTS = {
  throws() {
    throw new Error('Oops');
  },
  endsAndThrows(world) {
    world.end();
    world.misspelt();
  },
  takesKey(world) {
    for (let i = 0; i < 2; i++) world.tables.things.add({ name: 'twice', x: 0, y: 0, seenBy: 'all', bag: [] });
  },
  /** This is found only after the rules have returned. */
  overfills: (world) => void world.globals.tiny.push(1, 2),
};

const number = fc.nat(99);
const deeds = fc.array(fc.tuple(fc.constantFrom('add', 'add', ...Object.keys(DEEDS)), number, number), {
  maxLength: 8,
  size: 'max',
});
export const soundScripts = fc.record({ deeds });
export const failingScripts = fc.record({ deeds, fails: fc.constantFrom(...Object.keys(FAULTS)) });
export const scripts = fc.oneof(soundScripts, failingScripts);

/** `plan` has lists of scripts: `steps` by the number that a step carries, and the others by player or by tick. */
export function randomRules(plan, tickMs: number | undefined) {
  const run = (world, { deeds, fails } = { deeds: [] }) => {
    for (const [name, a, b] of deeds) DEEDS[name](world, a, b);
    FAULTS[fails]?.(world);
  };
  const numbered = { n: t.int() };
  return defineGame({
    id: 'random',
    name: 'Random',
    tickMs,
    seats: { max: 50 },
    space: { width: 900, height: 900, region: 150 },
    globals: {
      ...{ seen: t.int(), dice: t.int(), noted: t.int(), tiny: t.list(t.int(), 1) },
      ...{ marks: t.map(t.string(), t.int()), bytes: t.bytes(2) },
    },
    tables: {
      things: t
        .table({
          ...{ name: t.string().key(), owner: t.optional(t.owner()), seenBy: t.audience() },
          ...{ x: t.x(), y: t.y(), radius: t.radius().default(0), bag: t.list(t.record(numbered), 6) },
        })
        .visibleTo('seenBy'),
    },
    ...(tickMs && { controls: numbered, lagCompensation: ['things'] }),
    inputs: { go: numbered },
    serverInputs: { go: numbered, arm: {} },
    events: { said: numbered },
    timers: { bell: { rings: t.list(t.int()) }, bomb: {} },
    profile: numbered,
    saved: { gold: t.int() },
    services: { ask: { request: numbered, result: numbered } },
  }).rules({
    resources: { counter },
    outside: { admit: () => ({ n: 0 }), services: { ask: (request) => request } },
    start: (world) => void (world.globals.bytes = new Uint8Array(2)),
    join: (world, _player, { n }) => run(world, plan.steps[n]),
    leave: (world, player) => run(world, nth(plan.leave, player)),
    away: (world, player) => run(world, nth(plan.away, player)),
    on: { go: (world, _player, { n }) => run(world, plan.steps[n]) },
    onServer: {
      go: (world, { n }) => run(world, plan.steps[n]),
      arm: (world) => world.timers.set('bomb', { afterMs: 1 }),
    },
    onResult: { ask: (world, { result }) => run(world, plan.steps[result.n]) },
    onTimer: {
      bell(world, { rings }) {
        world.globals.seen += rings.push(0);
        run(world, nth(plan.ticks, rings[0]));
      },
      bomb: (world) => run(world, plan.last),
    },
    ...(tickMs && {
      step: (world, _player, controls) => run(world, plan.steps[controls?.n]),
      tick: (world) => run(world, nth(plan.ticks, world.tick)),
    }),
    view: (world, player) => ({ around: world.tables.things.ownedBy(player)[0], width: 300, height: 300 }),
  });
}
