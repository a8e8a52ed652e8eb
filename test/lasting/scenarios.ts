import type { Party } from 'tickwell/client';
import { expect } from 'vitest';
import { cave, doubles, inn, letters, vault } from '../fixtures/lasting-games/schemas.js';
import { until } from '../support/until.js';

// What must hold on one server and in a cluster alike. Each gets the server's API, and `session`, which connects to
// another node each time. They share their server, so each has keys of its own.

const DAY_MS = 86_400_000;

const failure = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );
const logOf = (seat) => seat.state.globals.log;
const nextSeat = (session) =>
  new Promise((resolve) => {
    const stop = session.onSeat((seat) => {
      stop();
      resolve(seat);
    });
  });

async function withKey(server, game: string, key: string) {
  return (await server.worlds({ game })).filter((world) => world.key === key);
}

async function asleep(server, game: string, key: string) {
  return until(async () => (await withKey(server, game, key)).find((world) => world.asleep));
}

async function partyOf({ session }, size: number) {
  const members = await Promise.all(Array.from({ length: size }, () => session()));
  const party = await members[0].party();
  for (const member of members.slice(1)) await member.joinParty(party.code);
  await until(() => party.members.length === size);
  return { members, party };
}

const KEYS = {
  async 'however many ask for a key at once, it has one world, which is unlisted'({ server, session }) {
    const sessions = await Promise.all([session(), session(), session()]);
    const keys = ['Café', ' Café ', 'Cafe\u0301'];
    const [run, ...seats] = await Promise.all([
      server.run('vault', { key: 'Café' }),
      ...sessions.map((each, i) => each.play(vault, { key: keys[i] })),
    ]);
    expect(seats.map(({ world, key }) => [world, key])).toEqual(Array(3).fill([run.id, 'Café']));
    expect(await withKey(server, 'vault', 'Café')).toHaveLength(1);
    expect((await sessions[0].worlds()).map(({ id }) => id)).not.toContain(run.id);
    const stranger = await session();
    expect(await failure(stranger.join(run.id))).toMatchObject({ code: 'unknown-world' });
    expect(await failure(stranger.play(vault, { key: 'Café' }))).toMatchObject({ code: 'world-full' });
    expect(await failure(stranger.play(vault, { key: 'a\nb' }))).toMatchObject({ code: 'bad-request' });
  },

  async 'entry says which worlds a client may walk into'({ server, session }) {
    const client = await session();
    expect(await client.play(inn)).toMatchObject({ key: 'main', options: { size: 3 } });
    expect(await client.play(inn, { key: 'annex' })).toMatchObject({ key: 'annex', options: { size: 1 } });
    const { invite } = await server.run('cave', { key: 'locked' });
    const refusals = [
      client.play(inn, { key: 'mine' }),
      client.play(inn, { private: true }),
      client.play(cave),
      client.play(cave, { key: 'locked' }),
      client.join(invite),
      client.join(invite, { spectate: true }),
    ];
    expect((await Promise.all(refusals.map(failure))).map(({ code }) => code)).toEqual(
      Array(6).fill('permission-denied'),
    );
    expect(await withKey(server, 'inn', 'mine')).toEqual([]);
    expect(client.seat.key).toBe('annex');
  },

  async 'admit is told which world it is'({ server, session }) {
    const { id } = await server.run('vault', { key: 'asked' });
    const refusal = await failure((await session()).play(vault, { key: 'asked', request: 'who' }));
    expect(refusal.message).toBe(`Join refused: asked ${id}`);
  },

  async 'an unused world sleeps with its time standing still, and a join or a server input wakes it'({
    server,
    session,
  }) {
    const client = await session();
    const first = await client.play(vault, { key: 'sleepy', options: { rate: 7 } });
    await first.leave();
    expect(await asleep(server, 'vault', 'sleepy')).toMatchObject({ id: first.world, options: { rate: 7 } });
    expect(await client.invitation(first.invite)).toMatchObject({ id: first.world, asleep: true });
    await server.send({ game: 'vault', key: 'sleepy' }, 'deposit', { gold: 5 });
    await asleep(server, 'vault', 'sleepy');
    const second = await client.join(first.invite, { game: vault });
    expect(second.state.globals).toEqual({ gold: 5, log: ['5 from the server'] });
  },

  async 'a listed world stays in the list while it sleeps'({ session }) {
    const client = await session();
    const listed = await until(async () =>
      (await client.worlds()).find(({ key, asleep }) => key === 'annex' && asleep),
    );
    expect((await client.join(listed.id)).key).toBe('annex');
  },

  async 'quick play wakes a world with a free seat, and starts no other'({ server, session }) {
    const first = await (await session()).play(vault, { options: { rate: 9 } });
    await first.leave();
    await until(async () => (await server.worlds({ game: 'vault' })).find(({ id }) => id === first.world).asleep);
    expect((await (await session()).play(vault, { options: { rate: 9 } })).world).toBe(first.world);
  },

  async 'only the server or an admin kills a lasting world, which frees its key'({ server, session }) {
    const owner = await session();
    await owner.register('Keeper', 'a long password');
    const { id } = await owner.run(vault);
    expect(await failure(owner.kill(id))).toMatchObject({ code: 'permission-denied' });
    const first = await server.run('vault', { key: 'doomed' });
    await asleep(server, 'vault', 'doomed');
    await server.kill({ game: 'vault', key: 'doomed' });
    expect(await withKey(server, 'vault', 'doomed')).toEqual([]);
    expect((await failure(server.send({ game: 'vault', key: 'doomed' }, 'close'))).message).toBe(
      'The game vault has no world with the key "doomed"',
    );
    expect((await server.run('vault', { key: 'doomed' })).id).toBeGreaterThan(first.id);
  },

  async 'a guest makes only so many worlds, by key or by mail'({ server, session }) {
    const guest = await session();
    for (const key of ['g1', 'g2', 'g3']) await guest.play(vault, { key });
    const refusal = 'Too many lasting or keyed worlds made by one guest: the limit is 3. Register to make more';
    expect(await failure(guest.play(vault, { key: 'g4' }))).toMatchObject({ code: 'too-many', message: refusal });
    expect(await failure(guest.play(vault, { private: true }))).toMatchObject({ code: 'too-many' });
    const seat = await guest.play(inn);
    await seat.send('deposit', { key: 'g5', gold: 10 });
    await until(() => logOf(seat).includes(`returned 10 from g5: The world has ended: ${refusal}`));
    expect([...(await withKey(server, 'vault', 'g4')), ...(await withKey(server, 'vault', 'g5'))]).toEqual([]);
    expect((await guest.play(vault, { key: 'g1' })).key).toBe('g1');
  },

  async 'the calendar wakes a world, and its timers fire once, in order'({ server, session }) {
    const world = { game: 'vault', key: 'bells' };
    await server.run('vault', world);
    for (const [label, inMs] of [
      ['second', 3600],
      ['first', 3500],
      ['far', DAY_MS],
    ])
      await server.send(world, 'alarm', { label, inMs });

    await until(async () => (await withKey(server, 'vault', 'bells'))[0].phase === 'rang second');
    expect((await asleep(server, 'vault', 'bells')).wakeAt).toBeGreaterThan(Date.now() + DAY_MS / 2);
    expect(logOf(await (await session()).play(vault, world))).toEqual(['rang first', 'rang second']);
  },
};

const MAIL = {
  async 'a letter makes its world, and says who sent it'({ server, session }) {
    const client = await session();
    const seat = await client.play(inn);
    expect(await seat.send('deposit', { key: 'guild-7', gold: 30 }, { stored: true })).toEqual({ ok: true });
    expect(await server.saved('cave', client.account.id)).toMatchObject({ gold: 70 });
    const bank = await (await session()).play(vault, { key: 'guild-7' });
    await until(() => bank.state.globals.gold);
    expect(bank.state.globals).toEqual({ gold: 30, log: ['30 from inn/main'] });
  },

  async 'a letter that is rejected, or whose rule throws, comes back with the reason'({ server, session }) {
    const client = await session();
    const seat = await client.play(inn, { key: 'annex' });
    for (const gold of [13, 66, 1]) void seat.send('deposit', { key: 'picky', gold });
    const returned = () => logOf(seat).filter((line) => line.includes('picky'));
    await until(() => returned().length === 2);
    expect(returned()).toEqual(['returned 13 from picky: Unlucky', 'returned 66 from picky: The game failed: Cursed']);
    await seat.send('note', { text: '' }, { stored: true });
    expect(await server.saved('inn', client.account.id)).toMatchObject({ gold: 99 });
    expect((await client.play(vault, { key: 'picky' })).state.globals.gold).toBe(1);
  },

  async 'letters keep their order, and wake a world that sleeps'({ server, session }) {
    const [from, to] = [
      { game: 'vault', key: 'counter' },
      { game: 'vault', key: 'counted' },
    ];
    await Promise.all([server.run('vault', from), server.run('vault', to)]);
    await asleep(server, 'vault', 'counted');
    for (let n = 0; n < 1200; n += 300) await server.send(from, 'forward', { key: 'counted', from: n, count: 300 });
    await until(async () => !(await withKey(server, 'vault', 'counted'))[0].asleep);
    const seat = await (await session()).play(vault, to);
    await until(() => seat.state.globals.gold === 1200);
    expect(logOf(await (await session()).play(vault, from))).toEqual([]);
  },

  async 'mail waits for a paused world up to a bound, and goes back when that is killed'({ server, session }) {
    const [from, to] = [
      { game: 'vault', key: 'eager' },
      { game: 'vault', key: 'stuck' },
    ];
    await Promise.all([server.run('vault', from), server.run('vault', to)]);
    await server.send(to, 'alarm', { label: 'broken', inMs: 0 });
    await until(async () => (await withKey(server, 'vault', 'stuck'))[0].paused);
    const seat = await (await session()).play(vault, from);
    await server.send(from, 'forward', { key: 'stuck', from: 0, count: 10_001 });
    await until(() => logOf(seat).length);
    expect(logOf(seat)).toEqual(['returned: Too many letters are waiting for the world: the limit is 10000']);
    await server.kill(to);
    await until(() => logOf(seat).length === 100);
    expect(logOf(seat)[1]).toBe('returned: The world has ended: The world was killed');
  },
};

const TRANSFERS = {
  async 'a player moves with what leave has saved, and the session follows'({ session }) {
    const client = await session();
    const first = await client.play(inn);
    const inCave = new Promise((resolve) => client.onSeat(cave, resolve));
    expect(await Promise.all([first.send('go', {}, { stored: true }), first.send('go', {})])).toEqual([
      { ok: true },
      { ok: false, reason: 'Already on the way' },
    ]);
    expect(await first.closed).toMatchObject({ code: 'transferred' });
    const second = await inCave;
    expect(client.seat).toBe(second);
    expect(logOf(second)).toEqual(['from main with 100 gold and 1 trips']);
    expect((await client.seats()).map(({ game }) => game)).toEqual(['cave']);

    const home = nextSeat(client);
    void second.send('home', { andEnd: true });
    expect(await second.closed).toMatchObject({ code: 'transferred' });
    expect(logOf(await home)).toContain(`join ${client.account.id} with 1 trips`);
  },

  async 'a party moves together or not at all'(context) {
    const { members, party } = await partyOf(context, 3);
    const [leader] = members;
    const others = members.slice(1).map(nextSeat);
    const seat = await leader.play(inn);
    await Promise.all(others);
    const ids = members.map(({ account }) => account.id);
    const stays = (line: string) => until(() => logOf(seat).includes(line));
    await seat.send('go', {});
    await stays(`${ids} stay out of cave: The world has no room for 3 more`);

    const { code } = party;
    await party.remove(ids.pop());
    await until(() => party.members.length === 2);
    expect(await failure(members[2].joinParty(code))).toMatchObject({ code: 'unknown-party' });
    // The party may have changed on another node than the world's.
    await until(async () => {
      const { length } = logOf(seat);
      await seat.send('go', { trap: 'refuse' });
      return (await until(() => logOf(seat)[length])) === `${ids} stay out of cave: No key`;
    });
    await seat.send('go', { trap: 'throw' });
    await stays(`${ids} stay out of cave: The game failed: The roof fell in`);
    expect(members.map(({ seat }) => seat.schema.id)).toEqual(['inn', 'inn', 'inn']);
    expect(await context.server.saved('inn', ids[0])).toMatchObject({ trips: 0 });
    await until(
      async () => !(await context.server.worlds({ game: 'cave' })).some(({ options }) => options.trap !== 'none'),
    );

    const moved = members.slice(0, 2).map(nextSeat);
    await seat.send('go', { key: 'deep' });
    expect((await Promise.all(moved)).map(({ key }) => key)).toEqual(['deep', 'deep']);
    expect(members[2].seat.key).toBe('main');
  },

  async 'the server changes saved data, whether or not its account has a seat'({ server, session }) {
    const client = await session();
    await client.register('Saver', 'a long password');
    await server.save('inn', 'saver', { gold: 7 });
    const seat = await client.play(inn);
    await server.save('cave', client.account.id, { trips: 4 });
    await seat.send('deposit', { key: 'savings', gold: 2 }, { stored: true });
    expect(await server.saved('inn', 'Saver')).toEqual({ gold: 5, trips: 4 });
    expect((await failure(server.save('inn', 'Saver', { gold: 'much' }))).message).toContain(
      'saved.gold must be a whole number',
    );
    expect((await failure(server.saved('inn', 'Nobody'))).message).toBe('Unknown account "Nobody"');
    expect((await failure(server.saved('vault', 'Saver'))).message).toBe('The game vault has no saved data');
  },
};

const KEPT_SEATS = {
  async 'a seat outlasts its session and a sleep, and its note is pushed'({ server, session }) {
    const [ann, bob] = await Promise.all([session(), session()]);
    const [hers, his] = await Promise.all([ann.queue(letters), bob.queue(letters)]);
    const { token } = bob;
    bob.close();
    await until(() => logOf(hers).includes(`${his.player} away`));

    const later = await session({ token });
    let notes: string[] = [];
    later.onMyWorlds((worlds) => void (notes = worlds.map(({ note }) => note)));
    await until(() => notes[0] === 'Waiting');
    expect((await later.myWorlds())[0].data).toEqual({ matched: true });
    await hers.send('move');
    await until(() => notes[0] === 'Your move');
    ann.close();
    const isAsleep = async () => (await server.worlds({ game: 'letters' })).find(({ id }) => id === hers.world).asleep;
    await until(isAsleep);
    expect(await later.myWorlds()).toMatchObject([
      { world: hers.world, game: 'letters', invite: hers.invite, note: 'Your move' },
    ]);
    expect(await isAsleep()).toBe(true);

    const again = await later.resume(letters);
    expect(again.player).toBe(his.player);
    await again.send('win');
    await until(() => !notes.length);
    expect((await later.leaderboard(letters, { by: 'rating' })).entries.map(({ value }) => value)).toEqual([1016, 984]);
  },

  async 'a session steps away from a seat and keeps it'({ session }) {
    const client = await session();
    const seat = await client.play(letters, { private: true });
    await seat.leave({ keep: true });
    expect([seat.status, client.seat]).toEqual(['closed', undefined]);
    expect(await client.myWorlds()).toMatchObject([{ world: seat.world, data: { matched: false } }]);
    const back = await client.resume([letters, inn]);
    await until(() => logOf(back).length === 2);
    expect(logOf(back)).toEqual(['1 away', '1 back with 0']);
  },

  async 'several seats take turns with one record of saved data, and only leave gives one up'({ server, session }) {
    const client = await session();
    const first = await client.play(letters, { private: true });
    await first.send('move');
    const second = await client.play(letters, { private: true });
    await second.send('move');
    expect(await client.myWorlds()).toHaveLength(2);
    const back = await client.join(first.world, { game: letters });
    await until(() => logOf(back).length === 2);
    expect(logOf(back)).toEqual(['1 away', '1 back with 2']);

    const otherTab = await session({ token: client.token });
    await (await otherTab.join(second.invite, { game: letters })).send('move');
    expect(await back.closed).toMatchObject({ code: 'replaced' });
    expect(await server.saved('letters', client.account.id)).toEqual({ moves: 3 });
    await otherTab.seat.leave();
    expect((await client.myWorlds()).map(({ world }) => world)).toEqual([first.world]);
  },

  async 'the seats of a deleted account are freed, even in worlds that sleep'({ server, session }) {
    const [leaver, stayer] = await Promise.all([session(), session()]);
    const seat = await leaver.play(letters, { key: 'deleted' });
    await stayer.play(letters, { key: 'deleted' });
    await Promise.all([leaver.play(vault, { key: 'deleted' }), stayer.play(vault, { key: 'deleted' })]);
    await asleep(server, 'letters', 'deleted');
    await leaver.deleteAccount();
    await until(async () => (await withKey(server, 'letters', 'deleted'))[0].players === 1);
    expect(logOf(await stayer.play(letters, { key: 'deleted' }))).toContain(`${seat.player} left`);
  },
};

const PARTIES = {
  async 'members see each other and talk, and the party outlasts a reload and its leader'(context) {
    const { members, party } = await partyOf(context, 3);
    const ids = members.map(({ account }) => account.id);
    const heard: string[] = [];
    party.onChat(({ from, text }) => heard.push(`${from.id} ${text}`));
    await (await members[1].party()).say('  Hello\nall ');
    await until(() => heard.length);
    expect(heard).toEqual([`${ids[1]} Hello all`]);

    const { token } = members[1];
    members[1].close();
    await until(() => !party.members[1].connected);
    const reloaded = await context.session({ token });
    let found: Party | undefined;
    reloaded.onParty((now) => void (found = now));
    await until(() => found && party.members[1].connected);
    expect(await failure(found.remove(ids[2]))).toMatchObject({ code: 'permission-denied' });
    await party.leave();
    await until(() => found.members.length === 2);
    expect(found).toMatchObject({ code: party.code, members: [{ id: ids[1] }, { id: ids[2] }] });
    const typed = ` ${party.code.slice(0, 5)}-${party.code.slice(5)}\r\n`.toLowerCase();
    expect((await members[0].joinParty(typed)).members.map(({ id }) => id)).toEqual([ids[1], ids[2], ids[0]]);
    expect(await failure(members[0].joinParty('WRONG'))).toMatchObject({ code: 'unknown-party' });
  },

  async 'the leader gets seats for all, or for none'(context) {
    const loners = await Promise.all([context.session(), context.session()]);
    const crowded = await loners[0].play(doubles);
    await loners[1].play(doubles);
    const { members, party } = await partyOf(context, 3);
    const [leader, second, third] = members;
    expect(await failure(leader.join(crowded.world))).toMatchObject({ code: 'world-full' });
    expect(await failure(leader.play(letters))).toMatchObject({ code: 'party-too-large' });
    await third.setName('Barred');
    expect((await failure(leader.play(doubles))).message).toBe('Join refused: Not you');
    expect(members.map(({ seat }) => seat)).toEqual([undefined, undefined, undefined]);

    await third.setName('Welcome');
    const seats = await Promise.all([nextSeat(second), nextSeat(third), leader.play(doubles)]);
    expect(new Set(seats.map(({ world }) => world)).size).toBe(1);
    expect(seats[0].world).not.toBe(crowded.world);
    expect(seats[0].state.sides.map(({ party }) => party)).toEqual(Array(3).fill(party.id));
    expect(party.world).toMatchObject({ game: 'doubles', invite: seats[0].invite });
  },

  async 'a leader who plays or joins alone leaves the party where it is'(context) {
    const { members, party } = await partyOf(context, 3);
    const kept = await members[0].play(letters, { private: true, alone: true });
    const { invite } = await context.server.run('vault', { key: 'for one' });
    await members[0].join(invite, { alone: true });
    expect([kept.status, party.world, members[1].seat]).toEqual(['closed', undefined, undefined]);
  },

  async 'a member who has followed the leader, and then gone elsewhere, stays there'(context) {
    const [leader, member] = (await partyOf(context, 2)).members;
    await Promise.all([nextSeat(member), leader.play(letters, { private: true })]);
    const seat = await member.play(vault, { key: 'elsewhere' });
    await member.setName('Renamed');
    for (const _ of [1, 2]) await member.seats();
    expect(member.seat).toBe(seat);
  },

  async 'the queue keeps a party on one team'(context) {
    const { members, party } = await partyOf(context, 2);
    const loners = await Promise.all([context.session(), context.session()]);
    const seats = await Promise.all([
      loners[0].queue(doubles),
      members[0].queue(doubles),
      nextSeat(members[1]),
      loners[1].queue(doubles),
    ]);
    await until(() => seats[0].state.sides.length === 4);
    const teamOf = ({ account }) => seats[0].state.sides.find((side) => side.account === account.id).team;
    expect([members.map(teamOf).join(), loners.map(teamOf).join()].sort()).toEqual(['0,0', '1,1']);

    const waiting = failure(members[0].queue(doubles, { resume: false }));
    await loners[0].joinParty(party.code);
    expect(['cancelled', 'party-too-large']).toContain((await waiting).code);
    expect((await failure(members[0].queue(doubles))).message).toBe('A team of doubles has 2, and your party has 3');
  },
};

export const SCENARIOS = { keys: KEYS, mail: MAIL, transfers: TRANSFERS, 'kept seats': KEPT_SEATS, parties: PARTIES };
export const SETTINGS = { sleepSeconds: 1, guestLastingWorlds: 3, demo: false };
