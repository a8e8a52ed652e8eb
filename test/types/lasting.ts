// Checked by the compiler, and never run: what passes between worlds is typed by the game that receives it.
import { defineGame, type Player, t, type World } from 'tickwell';
import { connect, type MyWorld, type Party, type Seat } from 'tickwell/client';
import { type ServerWorld, startServer } from 'tickwell/server';
import { startWorlds } from 'tickwell/testing';

const bank = defineGame({
  id: 'bank',
  name: 'Bank',
  seats: { max: 1 },
  lasting: true,
  entry: 'server',
  globals: { gold: t.int() },
  serverInputs: { deposit: { gold: t.int(), memo: t.string().default('') }, rename: { to: t.string() }, audit: {} },
});
const dungeon = defineGame({
  id: 'dungeon',
  name: 'Dungeon',
  seats: { max: 4 },
  options: { depth: t.int().default(1) },
  profile: { home: t.string(), torch: t.boolean().default(false) },
});
const town = defineGame({
  id: 'town',
  name: 'Town',
  tickMs: 50,
  seats: { max: 100, keep: true },
  lasting: true,
  entry: 'listed',
  worlds: { main: { options: {} } },
  savedAs: 'hero',
  saved: { gold: t.int() },
  profile: { rich: t.boolean().default(false) },
  inputs: { trade: { offer: t.int() }, wave: {} },
  timers: { fair: { stalls: t.int() }, dawn: {} },
});

// Definitions.
defineGame({ id: 'a', name: 'A', seats: { max: 4 }, queue: { teams: [2, 2] } });
defineGame({ id: 'a', name: 'A', seats: { max: 4 }, queue: { teams: [2, 2], minSize: 2 } });
// @ts-expect-error: a queue needs a size or teams
defineGame({ id: 'a', name: 'A', seats: { max: 4 }, queue: { minSize: 2 } });
// @ts-expect-error: teams are a list of sizes
defineGame({ id: 'a', name: 'A', seats: { max: 4 }, queue: { teams: 2 } });
// @ts-expect-error: no such entry
defineGame({ id: 'a', name: 'A', seats: { max: 4 }, entry: 'closed' });

export function mail(world: World<typeof town>): void {
  world.post(bank, 'guild-7', 'deposit', { gold: 5 });
  world.post(bank, 7, 'audit');
  // @ts-expect-error: the bank has no such input
  world.post(bank, 'guild-7', 'withdraw', { gold: 5 });
  // @ts-expect-error: the sender's own inputs are not the bank's
  world.post(bank, 'guild-7', 'trade', { offer: 5 });
  // @ts-expect-error: gold is a number
  world.post(bank, 'guild-7', 'deposit', { gold: '5' });
  // @ts-expect-error: that is another input's payload
  world.post(bank, 'guild-7', 'deposit', { to: 'Ann' });
  // @ts-expect-error: the payload is missing
  world.post(bank, 'guild-7', 'deposit');
  // @ts-expect-error: a dungeon takes no mail
  world.post(dungeon, 'deep', 'deposit', { gold: 5 });
  // @ts-expect-error: an id has no types
  world.post('bank', 'guild-7', 'audit');
  // @ts-expect-error: a world may have no key
  world.post(bank, world.key, 'audit');
}

export function transfers(world: World<typeof town>, player: Player): void {
  world.transfer(player, dungeon, { options: { depth: 2 }, profile: { home: 'main' } }) satisfies boolean;
  world.transfer(world.players, dungeon, { key: 'deep', profile: (each) => ({ home: world.players.info(each).name }) });
  world.transfer([player], town, { id: 7 });
  // @ts-expect-error: no such option
  world.transfer(player, dungeon, { options: { width: 2 } });
  // @ts-expect-error: depth is a number
  world.transfer(player, dungeon, { options: { depth: 'deep' } });
  // @ts-expect-error: a town has no options
  world.transfer(player, town, { options: { depth: 2 } });
  // @ts-expect-error: home has no default
  world.transfer(player, dungeon, { profile: { torch: true } });
  // @ts-expect-error: home is text
  world.transfer(player, dungeon, { profile: () => ({ home: 1 }) });
  // @ts-expect-error: an account is no player
  world.transfer(world.players.info(player).account, dungeon);
  // @ts-expect-error: not everyone has a team
  world.players.info(player).team satisfies number;
}

export function calendar(world: World<typeof town>): void {
  world.timers.set('fair', { at: world.now + 1000, key: 'spring' }, { stalls: 3 });
  world.timers.set('dawn', { at: world.now });
  // @ts-expect-error: one or the other
  world.timers.set('dawn', { at: world.now, afterMs: 5 });
  // @ts-expect-error: one of them is needed
  world.timers.set('dawn', { key: 'spring' });
  // @ts-expect-error: it is Unix time
  world.timers.set('dawn', { at: new Date() });
  // @ts-expect-error: the data is missing
  world.timers.set('fair', { at: world.now });
  // @ts-expect-error: rules cannot set the calendar
  world.now = 0;
}

const bankRules = bank.rules({
  onServer: {
    deposit(_world, { memo }, { from }) {
      memo satisfies string;
      from?.id satisfies number | undefined;
      // @ts-expect-error: the server may have sent it
      from.game;
    },
    rename() {},
    audit: () => ({ reject: 'Closed' }),
  },
});

const townRules = town.rules({
  on: { trade() {}, wave() {} },
  onTimer: { fair() {}, dawn() {} },
  outside: { admit: ({ key, saved }) => (key === 'main' ? { rich: saved.gold > 5 } : { reject: 'Closed' }) },
  onReturned(_world, letter) {
    // @ts-expect-error: it could be any letter
    letter.payload.gold satisfies number;
    if (letter.is(bank, 'deposit')) {
      letter.payload.gold satisfies number;
      letter.payload.memo satisfies string;
      // @ts-expect-error: that is another input's field
      letter.payload.to satisfies string;
    } else if (letter.is(bank, 'rename')) letter.payload.to satisfies string;
    else letter.reason satisfies string;
    // @ts-expect-error: the bank has no such input
    letter.is(bank, 'withdraw');
  },
  onTransferFailed(world, { players, reason }) {
    for (const player of players) world.setNote(player, reason);
  },
});

export async function client(): Promise<void> {
  const session = await connect('http://127.0.0.1:8080');
  session.onSeat(dungeon, (seat) => {
    seat satisfies Seat<typeof dungeon>;
    seat.options.depth satisfies number;
    // @ts-expect-error: that is the town's input
    seat.send('wave');
  });
  session.onSeat((seat) => seat.schema.id satisfies string);
  // @ts-expect-error: the listener is for another game
  session.onSeat(dungeon, (seat: Seat<typeof town>) => seat.leave());
  (await session.resume([town, dungeon])) satisfies Seat<typeof town> | Seat<typeof dungeon> | undefined;
  session.onSeat([town, dungeon], (seat) => seat satisfies Seat<typeof town> | Seat<typeof dungeon>);
  (await session.myWorlds()) satisfies MyWorld[];
  (await session.joinParty('code')) satisfies Party;
  // @ts-expect-error: the account may be in no party
  session.onParty((party) => party.code);

  const seat = await session.play(town, { key: 'main' });
  (await seat.send('trade', { offer: 1 }, { stored: true })).ok satisfies boolean;
  seat.send('wave', {}, { stored: true });
  // @ts-expect-error: the payload is still checked
  seat.send('trade', { offer: 'all' }, { stored: true });
  // @ts-expect-error: the options come after the payload
  seat.send('wave', { stored: true });
  // @ts-expect-error: no such option
  seat.send('trade', { offer: 1 }, { durable: true });
}

export async function backEnd(): Promise<void> {
  const server = await startServer({});
  (await server.run('bank', { key: 'guild-7' })) satisfies ServerWorld;
  await server.send({ game: 'bank', key: 'guild-7' }, 'audit');
  // @ts-expect-error: a key needs its game
  await server.kill('guild-7');
}

export async function kit(): Promise<void> {
  const worlds = await startWorlds([townRules, bankRules], { now: new Date() });
  worlds.world(bank, 'guild-7').state.globals.gold satisfies number;
  worlds.seat(town, 1).send('trade', { offer: 1 });
  worlds.saved(town, 1).gold satisfies number;
  // @ts-expect-error: no such saved field
  worlds.save(town, 1, { silver: 5 });
}
