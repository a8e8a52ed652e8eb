import { restoreWorld, startWorlds, type TestSeat } from 'tickwell/testing';
import { describe, expect, test } from 'vitest';
import { surplus } from './audit.js';
import { bank } from './bank/game.js';
import bankRules from './bank/rules.js';
import { dungeon, HERO_HEALTH } from './dungeon/game.js';
import dungeonRules from './dungeon/rules.js';
import { type Goods, goods, plus } from './goods.js';
import { STARTING_PURSE } from './hero.js';
import { waypoint } from './paths.js';
import { distance, isSolid, type PlaceKind, type Point, placeOf, sameTile } from './tiles.js';
import { DAY_MS } from './town/daily-reward.js';
import { type Town, town } from './town/game.js';
import townRules from './town/rules.js';

const OK = { ok: true };
const no = (reason: string) => ({ ok: false, reason });
const coins = (coin: number) => ({ goods: goods({ coin }) });

async function startRealm(settings: { seed?: number; now?: number } = {}) {
  const worlds = await startWorlds([townRules, dungeonRules, bankRules], settings);
  const main = worlds.world(town, 'main');
  const accounts: number[] = [];

  /** A new hero has 125 coins, with the daily reward, and whatever else is given. */
  function join(name: string, extra: Partial<Goods> = {}, party?: number) {
    const has = plus(STARTING_PURSE, goods(extra));
    const seat = main.join({ name, party, saved: { has, gained: has } });
    accounts.push(seat.account);
    return seat;
  }

  function put({ player }: TestSeat<Town>, where: PlaceKind | Point) {
    const { x, y } = typeof where === 'string' ? placeOf(main.world.level, where) : where;
    main.stage((world) => void Object.assign(world.tables.heroes.ownedBy(player)[0], { x, y }));
  }

  /** Leaves the transfer waiting for `deliver`. */
  function stepOnDoor(seat: TestSeat<Town>, ...others: TestSeat<Town>[]) {
    for (const each of [seat, ...others]) put(each, 'landing');
    main.tick();
    put(seat, 'door');
    main.tick();
  }

  /** Walks to a place of the dungeon, or until the hero has left it. */
  async function explore(account: number, goal: PlaceKind | Point) {
    const seat = worlds.seat(dungeon, account);
    const { level } = worlds.all(dungeon)[0].world;
    const place = typeof goal === 'string' ? placeOf(level, goal) : goal;
    for (let ticks = 0; ticks < 400 && !seat.transferred && !sameTile(seat.mine.heroes[0], place); ticks++) {
      seat.control({ to: waypoint(level, seat.mine.heroes[0], place) });
      await worlds.advance(50);
    }
    return seat;
  }

  const has = ({ account }: { account: number }) => worlds.saved(town, account).has;
  const vault = (guild: string) => worlds.world(bank, guild).state.globals;
  const audit = () =>
    surplus({
      heroes: accounts.map((account) => worlds.saved(town, account)),
      banks: worlds.all(bank).map(({ state }) => state.globals),
      parcels: main.state.parcels,
    });
  return { worlds, main, accounts, join, put, stepOnDoor, explore, has, vault, audit };
}

describe('the town', () => {
  test('a hero walks to a point and stops there, and a wall stops them sooner', async () => {
    const { main, join } = await startRealm();
    const ann = join('Ann');
    ann.hold({ to: { x: 14.5, y: 8.5 } });
    main.tick(20);
    expect(ann.mine.heroes[0]).toMatchObject({ x: 14.5, y: 8.5 });
    ann.hold({ to: { x: 100, y: 8.5 } });
    main.tick(60);
    expect(ann.mine.heroes[0].x).toBeCloseTo(22.68);
  });

  test('some villagers wander on open ground, and the shopkeeper stays', async () => {
    const { main, join } = await startRealm();
    join('Ann');
    const before = main.state.npcs;
    const moved = new Set<string>();
    for (let i = 0; i < 30; i++) {
      main.tick(20);
      for (const [index, npc] of main.state.npcs.entries()) {
        expect(isSolid(main.world.level, npc)).toBe(false);
        if (distance(npc, before[index]) > 0) moved.add(npc.name);
      }
    }
    expect([...moved].sort()).toEqual(['Angler', 'Gardener']);
  });

  test("a bag is its owner's secret, and follows a change from the server", async () => {
    const { worlds, main, join } = await startRealm();
    const [ann, bob] = [join('Ann'), join('Bob')];
    worlds.save(town, ann.account, { has: goods({ gem: 3 }) });
    main.tick(20);
    expect(ann.mine.heroes[0].bag).toEqual(goods({ gem: 3 }));
    expect(bob.state.heroes.map(({ bag }) => bag?.coin)).toEqual([undefined, 125]);
  });

  test('a new map frees heroes who are in a wall or walled in, and places the villagers anew', async () => {
    const { main, join, put } = await startRealm();
    const spots = [
      { x: 5.5, y: 13.5 },
      { x: 1.5, y: 13.5 },
      { x: 14.25, y: 8.75 },
    ];
    for (const spot of spots) put(join('Ann'), spot);
    main.tick();
    const { tiles, places } = main.world.level;
    const level = {
      tiles: tiles.with(12, 'T#TT.##*...::....~~~~..T').with(13, 'T.#..##....::..T.......T'),
      places: places
        .filter(({ name }) => name !== 'Angler')
        .map((place) => (place.kind === 'shopkeeper' ? { ...place, x: 3.5 } : place))
        .concat({ ...placeOf(main.world.level, 'door'), x: 14.5, y: 8.5 }),
    };
    const moved = restoreWorld(townRules, main.save(), { level });
    moved.tick();
    expect(moved.state.heroes).toMatchObject([{ x: 4.5, y: 13.5 }, { x: 3.5, y: 13.5 }, spots[2]]);
    expect(moved.state.npcs).toMatchObject([{ name: 'Shopkeeper', x: 3.5 }, { name: 'Guard' }, { name: 'Gardener' }]);
    expect(moved.world.players.info(moved.state.heroes[2].player).transferring).toBeUndefined();
  });
});

describe('the shop', () => {
  test('buys and sells, and the books say so', async () => {
    const { worlds, join, put, has } = await startRealm();
    const ann = join('Ann', { gem: 2 });
    put(ann, 'shopkeeper');
    expect([ann.send('buy', { item: 'key', count: 2 }), ann.send('sell', { item: 'gem' })]).toEqual([OK, OK]);
    expect(has(ann)).toEqual(goods({ coin: 100, key: 2, gem: 1 }));
    expect(ann.mine.heroes[0].bag).toEqual(has(ann));
    expect(worlds.saved(town, ann.account).spent).toEqual(goods({ coin: 40, gem: 1 }));
  });

  test('says why it will not, and takes nothing', async () => {
    const { join, put, has } = await startRealm();
    const ann = join('Ann');
    expect(ann.send('buy', { item: 'key' })).toEqual(no('Walk up to the shopkeeper first'));
    put(ann, 'shopkeeper');
    expect(ann.send('buy', { item: 'sword', count: 3 })).toEqual(no('You do not have 180 coins'));
    expect(ann.send('buy', { item: 'gem' })).toEqual(no('The shop sells no gems'));
    expect(ann.send('sell', { item: 'key' })).toEqual(no('You do not have 1 key'));
    expect(has(ann)).toEqual(goods({ coin: 125 }));
  });
});

describe('a trade', () => {
  async function offered() {
    const realm = await startRealm();
    const [ann, bob, cat] = [realm.join('Ann', { gem: 1 }), realm.join('Bob'), realm.join('Cat')];
    ann.send('offer', { to: bob.player, give: goods({ gem: 1 }), want: goods({ coin: 30 }) });
    return { ...realm, ann, bob, cat, offer: bob.state.offers[0].id };
  }
  const GONE = no('That offer is no longer open');

  test('is seen by the two alone, and swaps their goods once', async () => {
    const { ann, bob, cat, offer, has } = await offered();
    expect(cat.state.offers).toEqual([]);
    for (const other of [ann, cat]) expect(other.send('accept', { offer })).toEqual(GONE);
    expect([bob.send('accept', { offer }), bob.send('accept', { offer })]).toEqual([OK, GONE]);
    expect([has(ann), has(bob)]).toEqual([goods({ coin: 155 }), goods({ coin: 95, gem: 1 })]);
  });

  test('moves nothing if either side cannot pay', async () => {
    const { ann, bob, offer, has, put } = await offered();
    for (const seat of [ann, bob]) put(seat, 'shopkeeper');
    ann.send('sell', { item: 'gem' });
    expect(bob.send('accept', { offer })).toEqual(no('They no longer have 1 gem'));
    bob.send('buy', { item: 'sword', count: 2 });
    expect(bob.send('accept', { offer })).toEqual(no('You do not have 30 coins'));
    expect([has(ann), has(bob)]).toEqual([goods({ coin: 140 }), goods({ coin: 5, sword: 2 })]);
  });

  test('ends when it is replaced or declined, or a hero leaves', async () => {
    const { main, ann, bob, cat, offer } = await offered();
    ann.send('offer', { to: bob.player, want: goods({ coin: 99 }) });
    expect(bob.send('accept', { offer })).toEqual(GONE);
    expect(bob.send('decline', { offer: bob.state.offers[0].id })).toEqual(OK);
    expect(ann.heard('notice').at(-1)).toEqual({ text: 'Bob declined your offer' });
    ann.send('offer', { to: bob.player, want: goods({ coin: 1 }) });
    bob.send('offer', { to: cat.player, want: goods({ coin: 1 }) });
    bob.leave();
    expect(main.state.offers).toEqual([]);
    for (const { player } of [ann, bob])
      expect(ann.send('offer', { to: player, want: goods({ coin: 1 }) })).toEqual(
        no('Choose another hero who is in town'),
      );
  });
});

describe('a guild bank', () => {
  /** Ann has founded the owls, and put in 50 coins. Bob has asked to join. */
  async function founded() {
    const realm = await startRealm();
    const [ann, bob] = [realm.join('Ann', { key: 1 }), realm.join('Bob', { key: 1 })];
    for (const seat of [ann, bob]) realm.put(seat, 'bank');
    ann.send('joinGuild', { guild: ' Owls ' });
    ann.send('deposit', coins(50));
    bob.send('joinGuild', { guild: 'owls' });
    await realm.worlds.deliver();
    return { ...realm, ann, bob };
  }

  test('serves its members only, and they admit others', async () => {
    const { worlds, ann, bob, has, vault } = await founded();
    bob.send('withdraw', coins(10));
    bob.send('deposit', coins(7));
    bob.send('admit', { applicant: bob.account });
    await worlds.deliver();
    expect(bob.heard('notice').slice(1)).toEqual(Array(3).fill({ text: 'You are not a member of this guild' }));
    expect([has(bob).coin, vault('owls').goods.coin, bob.state.statements]).toEqual([125, 50, []]);

    expect(ann.mine.statements[0].applicants).toEqual([{ account: bob.account, name: 'Bob' }]);
    ann.send('admit', { applicant: bob.account });
    ann.send('deposit', { goods: goods({ key: 1 }) });
    bob.send('withdraw', { goods: goods({ coin: 10, key: 1 }) });
    await worlds.deliver();
    expect(has(bob)).toEqual(goods({ coin: 135, key: 2 }));
    for (const seat of [ann, bob]) expect(seat.mine.statements[0].goods).toEqual(goods({ coin: 40 }));
  });

  test('pays out only what it holds, after a sleep too', async () => {
    const { worlds, ann, has } = await founded();
    await worlds.advance(11_000);
    expect(worlds.world(bank, 'owls').asleep).toBe(true);
    ann.send('withdraw', coins(40));
    ann.send('withdraw', coins(40));
    await worlds.deliver();
    expect(has(ann).coin).toBe(115);
    expect(ann.heard('notice')).toContainEqual({ text: 'The bank does not hold 40 coins' });
  });

  test('turns down bad requests before it posts anything', async () => {
    const { worlds, main, ann, join, put } = await founded();
    const cat = join('Cat');
    expect(cat.send('deposit', coins(1))).toEqual(no('Walk up to the bank first'));
    put(cat, 'bank');
    expect(cat.send('deposit', coins(1))).toEqual(no('Join a guild first'));
    expect(cat.send('joinGuild', { guild: ' \n' }).ok).toBe(false);
    expect(ann.send('deposit', coins(76))).toEqual(no('You do not have 76 coins'));
    expect(ann.send('withdraw', coins(0))).toEqual(no('Choose some coins or items'));
    expect(main.send('payout', { account: ann.account, ...coins(5) }).ok).toBe(false);
    expect(worlds.world(bank, 'owls').send('deposit', { account: ann.account, ...coins(5) }).ok).toBe(false);
    expect(worlds.letters).toBe(0);
  });

  test('takes back a withdrawal whose hero has left', async () => {
    const { worlds, ann, has, vault } = await founded();
    ann.send('withdraw', coins(20));
    ann.leave();
    await worlds.deliver();
    expect([has(ann).coin, vault('owls').goods.coin]).toEqual([75, 50]);
  });

  test('leaves a returned deposit with the town, until its hero is back from the dungeon', async () => {
    const { worlds, main, bob, has, put, stepOnDoor, explore, audit } = await founded();
    stepOnDoor(bob);
    put(bob, 'bank');
    bob.send('deposit', coins(5));
    bob.send('deposit', coins(7));
    await worlds.deliver();
    expect([bob.transferred, has(bob).coin]).toEqual([true, 113]);
    expect(main.state.parcels).toMatchObject([{ account: bob.account, ...coins(12) }]);
    expect(audit()).toEqual(goods());

    await explore(bob.account, 'door');
    expect([worlds.seat(town, bob.account).mine.heroes[0].bag.coin, main.state.parcels]).toEqual([125, []]);
  });
});

describe('the dungeon', () => {
  test('takes a party in together for a key each, and lets them out without a fight', async () => {
    const { worlds, main, join, stepOnDoor, explore, has } = await startRealm();
    const [ann, bob, cat] = [join('Ann', { key: 2 }, 1), join('Bob', { key: 1 }, 1), join('Cat', { key: 1 })];
    stepOnDoor(ann, bob, cat);
    await worlds.deliver();
    expect(worlds.all(dungeon).map(({ state }) => state.heroes.map(({ name }) => name))).toEqual([['Ann', 'Bob']]);
    expect([ann, bob, cat].map((seat) => has(seat).key)).toEqual([1, 0, 1]);

    await explore(ann.account, 'door');
    expect(worlds.all(dungeon)[0].state.heroes).toMatchObject([{ name: 'Bob', health: HERO_HEALTH }]);
    const [back] = worlds.seat(town, ann.account).mine.heroes;
    expect(distance(back, placeOf(main.world.level, 'landing'))).toBeLessThanOrEqual(2);
  });

  test.each([
    ['Bob has no key', 2],
    ['Bob is too far from it', 2],
    ['Bob is away', 2],
    ['One of the players has left', 2],
    ['The world has no room for 5 more', 5],
  ])('lets nobody in, says so once, and takes no key when: %s', async (reason, size) => {
    const { worlds, main, join, stepOnDoor, has } = await startRealm();
    const ann = join('Ann', { key: 1 }, 1);
    const bob = join('Bob', { key: reason.includes('no key') ? 0 : 1 }, 1);
    const rest = Array.from({ length: size - 2 }, () => join('Cat', { key: 1 }, 1));
    if (reason.includes('away')) bob.away();
    stepOnDoor(ann, ...(reason.includes('far') ? [] : [bob]), ...rest);
    if (reason.includes('left')) bob.leave();
    await worlds.advance(500);
    expect(ann.heard('doorShut')).toEqual([{ reason }]);
    expect([main.world.players.has(ann.player), bob.transferred, has(ann).key]).toEqual([true, false, 1]);
  });

  test('has monsters that fight and drop loot, and a potion heals', async () => {
    const { worlds, join, stepOnDoor, explore, has, audit } = await startRealm();
    const ann = join('Ann', { key: 1, potion: 1 });
    stepOnDoor(ann);
    await worlds.deliver();
    const [run] = worlds.all(dungeon);
    expect(worlds.seat(dungeon, ann.account).send('drink')).toEqual(no('You are not hurt'));
    const seat = await explore(ann.account, { x: 9.5, y: 3.5 });
    await worlds.advance(4000);
    expect(run.state.monsters).toHaveLength(4);
    expect(seat.mine.heroes[0].health).toBeLessThan(HERO_HEALTH);
    expect(seat.send('drink')).toEqual(OK);
    expect([seat.mine.heroes[0].health, has(ann).potion]).toEqual([HERO_HEALTH, 0]);

    const dropped = run.state.loot[4];
    await explore(ann.account, { x: dropped.x + 1, y: dropped.y });
    expect(has(ann)).toEqual(plus(goods({ coin: 125 }), dropped.goods));
    expect(audit()).toEqual(goods());
  });

  test('sends a fallen hero home, as soon as the town has room', async () => {
    const { worlds, main, join, stepOnDoor, has } = await startRealm();
    const ann = join('Ann', { key: 1 });
    stepOnDoor(ann);
    await worlds.deliver();
    const crowd = Array.from({ length: town.schema.seats.max }, () => main.join());
    const seat = worlds.seat(dungeon, ann.account);
    worlds.all(dungeon)[0].stage(({ tables }) => {
      Object.assign([...tables.heroes][0], { x: 12, y: 3.5, health: 1 });
    });
    await worlds.advance(3500);
    expect(seat.heard('doorShut')).toEqual([{ reason: 'World is full' }]);
    for (const other of crowd) other.leave();
    await worlds.advance(2000);
    expect([seat.transferred, has(ann).coin]).toEqual([true, 125]);
  });
});

test('the daily reward comes once a day: at midnight in town, or else on arrival', async () => {
  const { worlds, main, join, has } = await startRealm({ now: Date.UTC(2030, 0, 1, 23, 59, 58) });
  const [ann, bob] = [join('Ann'), join('Bob')];
  bob.leave();
  main.join({ account: bob.account }).leave();
  await worlds.advance(1900);
  expect([has(ann).coin, has(bob).coin]).toEqual([125, 125]);
  await worlds.advance(200);
  expect([has(ann).coin, has(bob).coin]).toEqual([150, 125]);

  ann.leave();
  await worlds.advance(3.5 * DAY_MS);
  expect([main.asleep, main.state.globals.nextRewardAt]).toEqual([true, Date.UTC(2030, 0, 6)]);
  expect(has(main.join({ account: bob.account })).coin).toBe(150);
});

test('while bots shop, trade and bank, and are sent away or through the door, every coin and item adds up', async () => {
  const { worlds, main, accounts, join, stepOnDoor, explore, audit } = await startRealm({ seed: 7 });
  const seats = Array.from({ length: 8 }, (_, index) => join(`Bot ${index}`, { key: 1 }));
  const everSeated = [...seats];
  let trips = 0;

  for (let round = 1; round <= 250; round++) {
    for (const seat of seats) seat.think();
    // Whoever has just posted a letter is the most awkward to lose.
    const last = worlds.letters ? main.posted.at(-1)?.payload.account : undefined;
    const index = round % 25 ? accounts.indexOf(Number(last)) : (round / 25) % seats.length;
    const seat = seats[index];
    if (seat && round % 25 === 0) {
      seat.hold(undefined);
      stepOnDoor(seat);
      await worlds.deliver();
      if (seat.transferred) {
        trips++;
        await explore(seat.account, 'treasure');
        await explore(seat.account, 'door');
        everSeated.push((seats[index] = worlds.seat(town, seat.account)));
      }
    } else if (seat && round % 3 === 0) {
      seat.leave();
      await worlds.deliver();
      everSeated.push((seats[index] = main.join({ account: seat.account })));
    }
    await worlds.advance(100);
    if (round % 10 === 0) expect(audit()).toEqual(goods());
  }

  const notices = everSeated.flatMap((seat) => seat.heard('notice').map(({ text }) => text)).join('\n');
  expect(notices).toMatch(/accepted your offer/);
  expect(notices).toMatch(/You withdrew/);
  expect(trips).toBeGreaterThan(2);
  expect(accounts.some((account) => worlds.saved(town, account).spent.coin > 0)).toBe(true);
  await main.checkDeterminism();
});
