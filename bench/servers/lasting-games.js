// The games of the `sleeping` and `mail` extras.
import { defineGame, t } from 'tickwell';

const key = t.string();
const YEAR_MS = 365 * 86_400_000;

/** Counts its letters, and has a timer on the calendar, as most lasting worlds do. */
const vaultSchema = defineGame({
  id: 'vault',
  name: 'Vault',
  lasting: true,
  seats: { max: 4 },
  globals: { gold: t.int().visibleTo('nobody') },
  inputs: { count: {} },
  events: { counted: { gold: t.int() } },
  serverInputs: { deposit: { gold: t.int() } },
  timers: { interest: {} },
});

export const vault = vaultSchema.rules({
  start: (world) => world.timers.set('interest', { at: world.now + YEAR_MS }),
  on: { count: (world) => world.emit('counted', { gold: world.globals.gold }) },
  onServer: { deposit: (world, { gold }) => void (world.globals.gold += gold) },
  onTimer: { interest() {} },
});

/** Its players write to other towns and walk to them, and it deposits in vaults by itself. */
export function town(id, tickMs) {
  const schema = defineGame({
    id,
    name: id,
    tickMs,
    lasting: true,
    seats: { max: 100 },
    savedAs: 'traveller',
    saved: { trips: t.int() },
    globals: { perTick: t.int(), vaults: t.int(), posted: t.int().visibleTo('nobody') },
    inputs: {
      write: { key, letter: t.int() },
      walk: { key },
      found: { first: t.int(), count: t.int() },
      flood: { perTick: t.int(), vaults: t.int() },
    },
    events: { read: { letter: t.int() } },
    serverInputs: { letter: { letter: t.int() } },
  });
  const deposit = (world, number) => world.post(vaultSchema, `v${number}`, 'deposit', { gold: 1 });
  function tick(world) {
    const { globals } = world;
    for (let i = 0; i < globals.perTick; i++) deposit(world, (world.id + globals.posted++) % globals.vaults);
  }
  return schema.rules({
    leave: (world, player) => world.save(player, { trips: world.saved(player).trips + 1 }),
    on: {
      write: (world, _, { key, letter }) => world.post(schema, key, 'letter', { letter }),
      walk: (world, player, { key }) => void world.transfer(player, schema, { key }),
      found(world, _, { first, count }) {
        for (let i = 0; i < count; i++) deposit(world, first + i);
      },
      flood: (world, _, rate) => void Object.assign(world.globals, rate),
    },
    onServer: { letter: (world, letter) => world.emit('read', letter) },
    ...(tickMs && { tick }),
  });
}
