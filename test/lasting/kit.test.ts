import { defineGame } from 'tickwell';
import { startWorld, startWorlds } from 'tickwell/testing';
import { expect, test } from 'vitest';
import caveRules from '../fixtures/lasting-games/cave/game.js';
import doublesRules from '../fixtures/lasting-games/doubles/game.js';
import innRules from '../fixtures/lasting-games/inn/game.js';
import lettersRules from '../fixtures/lasting-games/letters/game.js';
import { cave, inn, letters, vault } from '../fixtures/lasting-games/schemas.js';
import vaultRules from '../fixtures/lasting-games/vault/game.js';

const changed = (game, rules) => ({ ...game, rules: { ...game.rules, ...rules } });

async function start(games = {}, settings = {}) {
  const worlds = await startWorlds(
    Object.values({ innRules, caveRules, vaultRules, lettersRules, ...games }),
    settings,
  );
  return { worlds, main: worlds.world(inn, 'main') };
}

test('mail waits for deliver, makes its world, and comes back if it is rejected', async () => {
  const { worlds, main } = await start();
  const ann = main.join();
  ann.send('deposit', { key: 'guild', gold: 30 });
  ann.send('deposit', { key: 'guild', gold: 13 });
  expect([worlds.letters, worlds.all(vault), worlds.saved(inn, ann.account).gold]).toEqual([2, [], 57]);
  await worlds.deliver();
  expect(worlds.world(vault, 'guild').state.globals).toEqual({ gold: 30, log: ['30 from inn/main'] });
  expect(worlds.saved(cave, ann.account).gold).toBe(70);
  for (const run of [main, ...worlds.all(vault)]) await run.checkDeterminism();
  main.recover();
  expect(worlds.letters).toBe(0);
});

test('a world alone shows what it posts, and takes mail from the test', async () => {
  const town = await startWorld(innRules, { key: 'solo' });
  town.join().send('deposit', { key: ' guild ', gold: 3 });
  expect(town.posted).toEqual([
    { to: { game: 'vault', key: 'guild' }, name: 'deposit', payload: { gold: 3, account: 1 } },
  ]);
  const bank = await startWorld(vaultRules);
  bank.send('deposit', { gold: 3 }, { from: { game: 'inn', id: 7, key: 'solo' } });
  expect(bank.state.globals.log).toEqual(['3 from inn/solo']);
});

test('a step that throws posts nothing and transfers nobody', async () => {
  const note = (world, player) => {
    world.post(vault, 'guild', 'deposit', { gold: 1 });
    world.transfer(player, cave);
    throw new Error('Oops');
  };
  const { worlds, main } = await start(
    { innRules: changed(innRules, { on: { ...innRules.rules.on, note } }) },
    { onError: 'server' },
  );
  const ann = main.join();
  ann.send('note', { text: '' });
  expect([worlds.letters, main.world.players.info(ann.player).transferring]).toEqual([0, undefined]);
  expect(ann.send('go', {})).toEqual({ ok: true });
});

test('an onReturned that throws pauses its world, and the letter waits for the mend', async () => {
  let isMended = false;
  const onReturned = (...given) => (isMended ? innRules.rules.onReturned(...given) : JSON.parse('{'));
  const { worlds, main } = await start({ innRules: changed(innRules, { onReturned }) }, { onError: 'server' });
  const ann = main.join();
  ann.send('deposit', { key: 'guild', gold: 13 });
  await worlds.deliver();
  expect([!!main.paused, worlds.letters]).toEqual([true, 1]);
  isMended = true;
  main.resume();
  await worlds.deliver();
  expect(worlds.saved(inn, ann.account).gold).toBe(100);
});

test('a party is transferred with its saved data, and a recovery in between changes nothing', async () => {
  const { worlds, main } = await start();
  const [ann, bob, cy] = [main.join({ party: 1 }), main.join({ party: 1, saved: { gold: 5 } }), main.join()];
  ann.send('go', {});
  main.recover();
  await worlds.deliver();
  expect([ann, bob, cy].map(({ transferred }) => transferred)).toEqual([true, true, false]);
  expect(worlds.seat(cave, bob.account).state.globals.log).toEqual([
    'from main with 100 gold and 1 trips',
    'from main with 5 gold and 1 trips',
  ]);
  expect(() => worlds.seat(inn, bob.account)).toThrow('Account 2 has no seat in a world of inn');
  worlds.seat(cave, ann.account).send('home', { andEnd: true });
  await worlds.deliver();
  expect([worlds.all(cave), main.world.players.size]).toEqual([[], 3]);
  await main.checkDeterminism();
});

test('the saved data that a player joins with is stored, even if no rule saves', async () => {
  const { worlds, main } = await start({ innRules: changed(innRules, { leave() {} }) });
  const ann = main.join({ saved: { gold: 5 } });
  expect(worlds.saved(inn, ann.account).gold).toBe(5);
  ann.send('go', {});
  await worlds.deliver();
  expect(worlds.seat(cave, ann.account).state.globals.log).toEqual(['from main with 5 gold and 0 trips']);
});

test('nobody moves if one has left meanwhile, or if the leave of one throws', async () => {
  const leave = (world, player) => {
    world.save(player, { trips: 9 });
    if (world.players.info(player).name === 'Clumsy') throw new Error('Tripped');
  };
  const { worlds, main } = await start({ innRules: changed(innRules, { leave }) }, { onError: 'server' });
  const [ann, bob] = [main.join({ party: 1 }), main.join({ party: 1 })];
  ann.send('go', {});
  bob.leave();
  await worlds.deliver();
  main.join({ party: 1, name: 'Clumsy' });
  ann.send('go', {});
  await worlds.deliver();
  expect(main.state.globals.log.filter((line) => line.includes('stay'))).toEqual([
    '1 stay out of cave: One of the players has left',
    '1,3 stay out of cave: The game failed as the players left',
  ]);
  expect([main.world.players.size, worlds.saved(inn, ann.account).trips]).toEqual([2, 0]);
  await main.checkDeterminism();
});

test('those who find the last seat taken are sent back, with their profile and their saved data', async () => {
  const { worlds, main } = await start();
  const seats = [main.join(), main.join(), main.join()];
  for (const seat of seats) seat.send('go', { key: 'deep' });
  await worlds.deliver();
  expect(worlds.world(cave, 'deep').world.players.size).toBe(2);
  expect(main.state.globals.log.slice(-2)).toEqual(['join 3 with 1 trips', '3 stay out of cave: World is full']);
  expect(worlds.seat(inn, 3).send('note', { text: 'Back' })).toEqual({ ok: true });
  await main.checkDeterminism();
});

test('join is told who has been sent back, and nothing later is', async () => {
  const join = (world, player) => void world.globals.log.push(`${player} ${world.players.info(player).sentBack}`);
  const { worlds, main } = await start({ innRules: changed(innRules, { join }) });
  for (const seat of [main.join(), main.join(), main.join()]) seat.send('go', { key: 'deep' });
  await worlds.deliver();
  expect(main.state.globals.log).toEqual(expect.arrayContaining(['3 undefined', '4 true']));
  expect(main.world.players.info(worlds.seat(inn, 3).player).sentBack).toBeUndefined();
});

test('a kept seat lasts for weeks, and has the saved data only while its player is there', async () => {
  const { worlds } = await start();
  const [first, second] = [await worlds.run(letters), await worlds.run(letters, { key: 'other' })];
  const ann = first.join();
  ann.send('move');
  second.join({ account: ann.account }).send('move');
  expect(first.world.players.info(ann.player).connected).toBe(false);
  await worlds.advance(0);
  worlds.seat(letters, ann.account).away();
  await worlds.advance(30 * 86_400_000);
  expect([first.asleep, ann.note]).toEqual([true, 'Their move']);
  expect(worlds.myWorlds(ann.account).map(({ key }) => key)).toEqual([undefined, 'other']);
  worlds.save(letters, ann.account, { moves: 7 });
  ann.back();
  expect(ann.state.globals.log).toEqual(['1 away', '1 back with 7']);
  ann.away();
  expect(() => first.stage((world) => world.save(ann.player, { moves: 0 }))).toThrow('is away from a kept seat');
});

test('a test gives accounts their teams and parties', async () => {
  const run = await startWorld(doublesRules, { teams: [[1, 3], [2]] });
  const seats = [run.join({ party: 5 }), run.join(), run.join(), run.join()];
  expect(run.state.sides.map(({ team, party }) => [team, party])).toEqual([
    [0, 5],
    [1, 0],
    [0, 0],
    [-1, 0],
  ]);
  seats[0].setParty(undefined);
  run.recover();
  expect(run.world.players.info(seats[0].player)).toEqual({
    account: 1,
    name: 'P1',
    guest: true,
    bot: false,
    connected: true,
    team: 0,
  });
});

test.each([
  [(world) => world.post('vault', 'k', 'close'), 'world.post needs a game, as defineGame gives it'],
  [(world) => world.post(vault, 'k', 'deposti', {}), 'The game vault has no server input "deposti". It has: deposit,'],
  [(world) => world.post(vault, undefined, 'close'), "A world's key must be one line of text"],
  [(world) => world.post(vault, 0, 'close'), "A world's id is a whole number from 1, not 0"],
  [(world) => world.post(vault, 'k', 'deposit', { gold: 1.5 }), 'deposit.gold must be a whole number'],
  [(world) => world.transfer([], cave), 'world.transfer needs 1 to 256 players, not 0'],
  [(world) => world.transfer(1, cave, { kee: 'k' }), 'world.transfer has no kee'],
  [(world) => world.transfer(1, cave, { options: { trap: 'x' } }), 'options.trap must be one of'],
  [(world) => world.setNote(1, 'Hello'), 'world.setNote is for kept seats'],
  [(world) => world.timers.set('x', { at: Number.NaN }), "A timer's at must be a finite number"],
])('a mistake in the rules is named: %#', async (mistake, message) => {
  const run = await startWorld(innRules);
  run.join();
  expect(() => run.stage(mistake)).toThrow(message);
});

test('worlds that answer each other for ever are stopped', async () => {
  const echo = defineGame({
    id: 'echo',
    name: 'Echo',
    seats: { max: 1 },
    worlds: { a: {} },
    serverInputs: { ping: {} },
  });
  const worlds = await startWorlds([echo.rules({ onServer: { ping: (world) => world.post(echo, 'a', 'ping') } })]);
  worlds.world(echo, 'a').send('ping');
  await expect(worlds.deliver()).rejects.toThrow('letters, and go on');
});

test("savedChanged runs when the server changes a player's saved data, and may save over it", async () => {
  const savedChanged = (world, player) => world.save(player, { gold: Math.min(500, world.saved(player).gold) });
  const { worlds, main } = await start({ innRules: changed(innRules, { savedChanged }) });
  const ann = main.join();
  worlds.save(inn, ann.account, { gold: 900 });
  expect([main.world.saved(ann.player).gold, worlds.saved(inn, ann.account).gold]).toEqual([500, 500]);
  await main.checkDeterminism();
});

test('byAccount finds a seated player', async () => {
  const { main } = await start();
  const [ann, bob] = [main.join(), main.join()];
  ann.leave();
  expect([ann, bob].map(({ account }) => main.world.players.byAccount(account))).toEqual([undefined, bob.player]);
});

test.for([
  [{ list: [] }, 'values are text, numbers or booleans'],
  [{ text: 'x'.repeat(490) }, 'takes 501 characters as JSON, and the limit is 500'],
])("a note's data %j is refused", async ([data, message]) => {
  const run = await startWorld(changed(lettersRules, { join: (world, player) => world.setNote(player, '', data) }));
  expect(() => run.join()).toThrow(message);
});

test('a world stays awake until its bot has taken its turn, and a bot can leave', async () => {
  const bot = (me) => () => (me.time < 3000 ? me.send('move') : me.leave());
  const leave = (world) => world.setBots(0);
  const run = await startWorld(changed(lettersRules, { bot, leave, start: (world) => world.setBots(2) }));
  run.join().away();
  run.advance(60_000);
  expect([run.world.players.size, run.world.time >= 3000]).toEqual([1, true]);
});
