import { describe, expect, test } from 'vitest';
import { EXPECT_MS } from '../../src/lobby/seats/expected.js';
import { PRIVATE_EMPTY_MS } from '../../src/lobby/seats/seating.js';
import { rankedGame } from '../fixtures/ranked-games/ranked-game.js';
import { simulated } from '../support/in-memory/simulated.js';

async function lobbyOf(more = {}) {
  const rig = await simulated(rankedGame('duel', more));
  const arrive = async () => (await rig.connect({}, 'websocket')).session;
  const codeOf = (promise) =>
    rig.settled(promise).then(
      () => 'ok',
      ({ code }) => code,
    );
  /** Puts a session in the queue, and notes all that comes of it. */
  async function wait(session, options?) {
    const waiting = { progress: [], seat: undefined, code: undefined };
    session.queue('duel', { options, onProgress: (progress) => waiting.progress.push(progress) }).then(
      (seat) => Object.assign(waiting, { seat }),
      ({ code }) => Object.assign(waiting, { code }),
    );
    await rig.clock.run(50);
    return waiting;
  }
  return { ...rig, arrive, codeOf, wait };
}

describe('quick play', () => {
  test('joins only a world that passes the filter, and starts the nearest one that does', async () => {
    const { arrive, settled } = await lobbyOf({ seats: { max: 9 } });
    const play = async (params) => settled((await arrive()).play('duel', params));
    const long = await play({ options: { rounds: 7 } });
    expect((await play({ filter: { rounds: { min: 5 } } })).world).toBe(long.world);
    const short = await play({ filter: { rounds: { max: 2.5 }, mode: { oneOf: ['wild', 'very wild'] } } });
    expect(short.options).toEqual({ rounds: 2, mode: 'wild' });
    expect((await play({ filter: { mode: { oneOf: ['very wild', 'wild'] } } })).world).toBe(short.world);
  });

  test.each([
    [{ filter: { round: { min: 1 } } }, 'invalid-options'],
    [{ filter: { mode: { min: 1 } } }, 'invalid-options'],
    [{ filter: { mode: { oneOf: ['mild'] } } }, 'invalid-options'],
    [{ filter: { rounds: { min: 5, max: 4 } } }, 'invalid-options'],
    [{ filter: { rounds: { min: 50 } } }, 'invalid-options'],
    [{ options: { rounds: 1 }, filter: { rounds: { min: 5 } } }, 'invalid-options'],
    [{ filter: { rounds: 3 } }, 'bad-request'],
  ])('refuses %j', async (params, code) => {
    const { arrive, codeOf } = await lobbyOf();
    expect(await codeOf((await arrive()).play('duel', params))).toBe(code);
  });
});

describe('the queue', () => {
  test('seats two together in a new world, which goes when they do', async () => {
    const { arrive, wait, settled, clock } = await lobbyOf();
    const [one, other] = [await arrive(), await arrive()];
    const first = await wait(one);
    await clock.run(2000);
    expect(first.progress).toMatchObject(
      [100, 125, 150].map((ratingGap) => ({ waiting: 1, needed: 2, rating: 1000, ratingGap })),
    );
    const second = await wait(other);
    expect(first.seat.state.people).toHaveLength(2);
    expect(second.seat.world).toBe(first.seat.world);
    await settled(Promise.all([first.seat.leave(), second.seat.leave()]));
    expect(await settled(one.worlds())).toEqual([]);
  });

  test('keeps apart those who want other options', async () => {
    const { arrive, wait } = await lobbyOf();
    const wild = await wait(await arrive(), { mode: 'wild' });
    const plain = await wait(await arrive());
    await wait(await arrive(), { rounds: 3 });
    expect([wild.seat, plain.seat.options]).toEqual([undefined, { rounds: 3, mode: 'calm' }]);
  });

  test('matches ratings that are far apart only after a wait', async () => {
    const { arrive, wait, settled, clock } = await lobbyOf({ queue: { size: 2, ratingGap: 10, widenPerSecond: 10 } });
    const [one, other] = [await arrive(), await arrive()];
    const winner = await settled(one.play('duel'));
    await settled(other.play('duel'));
    await settled(winner.send('win'));
    const [strong, weak] = [await wait(one), await wait(other)];
    await clock.run(2500);
    expect([strong.seat, strong.progress[0].rating, weak.progress[0].rating]).toEqual([undefined, 1016, 984]);
    await clock.run(600);
    expect(strong.seat.world).toBe(weak.seat.world);
    expect(await winner.closed).toMatchObject({ code: 'left' });
  });

  test('starts a smaller match after fillMs', async () => {
    const { arrive, wait, clock } = await lobbyOf({ queue: { size: 2, minSize: 1, fillMs: 5000 } });
    const alone = await wait(await arrive());
    await clock.run(4900);
    expect(alone.seat).toBeUndefined();
    await clock.run(200);
    expect(alone.seat.status).toBe('playing');
  });

  test.each([
    ['leaveQueue', (session) => session.leaveQueue(), 'cancelled'],
    ['signOut', (session) => session.signOut(), 'cancelled'],
    ['close', (session) => session.close(), 'disconnected'],
  ])('is left by %s', async (_how, leave, code) => {
    const { arrive, wait, clock } = await lobbyOf();
    const session = await arrive();
    const gone = await wait(session);
    leave(session);
    await clock.run(50);
    const next = await wait(await arrive());
    expect([gone.code, next.seat, next.progress[0].waiting]).toEqual([code, undefined, 1]);
  });

  test('can be left before the guest has even been made', async () => {
    const { arrive, codeOf } = await lobbyOf();
    const session = await arrive();
    const outcome = codeOf(session.queue('duel'));
    session.leaveQueue();
    expect(await outcome).toBe('cancelled');
  });

  test('never matches an account with itself', async () => {
    const { arrive, wait } = await lobbyOf();
    const session = await arrive();
    const [first, second] = [await wait(session), await wait(session)];
    expect([first.code, second.seat]).toEqual(['replaced', undefined]);
  });

  test('keeps a seat for someone who is slow to come, but not for ever', async () => {
    const { arrive, connect, wait, codeOf, clock } = await lobbyOf({ queue: { size: 2 } });
    const slow = await connect({}, 'websocket');
    const stranger = await arrive();
    await wait(slow.session);
    slow.wire.blocked.socket = true;
    const { seat } = await wait(await arrive());
    expect(await codeOf(stranger.join(seat.world))).toBe('world-full');
    await clock.run(EXPECT_MS);
    expect(await codeOf(stranger.join(seat.world))).toBe('ok');
  });

  test('is refused for a game that has none', async () => {
    const { arrive, wait } = await lobbyOf({ queue: undefined });
    expect((await wait(await arrive())).code).toBe('no-queue');
  });
});

describe('a private world', () => {
  test('is reached by its invite alone', async () => {
    const { arrive, settled, codeOf } = await lobbyOf();
    const [host, friend, stranger] = [await arrive(), await arrive(), await arrive()];
    const seat = await settled(host.play('duel', { private: true, options: { rounds: 5 } }));
    expect(await settled(stranger.worlds())).toEqual([]);
    expect((await settled(stranger.play('duel'))).world).not.toBe(seat.world);
    expect(await codeOf(stranger.join(seat.world))).toBe('unknown-world');
    expect(await codeOf(stranger.join(seat.world, { spectate: true }))).toBe('unknown-world');
    expect(await codeOf(stranger.kill(seat.world))).toBe('unknown-world');
    expect(await codeOf(stranger.join('0'.repeat(24)))).toBe('unknown-invite');
    expect(await settled(friend.invitation(seat.invite))).toMatchObject({ players: 1, options: { rounds: 5 } });
    expect((await settled(friend.join(` ${seat.invite.toUpperCase()}\r\n`))).world).toBe(seat.world);
    expect((await settled(stranger.join(seat.invite, { spectate: true }))).status).toBe('spectating');
    expect(await codeOf(friend.kill(seat.world))).toBe('unknown-world');
    await settled(host.kill(seat.world));
    expect(await seat.closed).toMatchObject({ code: 'killed' });
  });

  test('outlasts a break, and ends when it has been empty for long', async () => {
    const { arrive, settled, codeOf, clock } = await lobbyOf();
    const host = await arrive();
    const first = await settled(host.play('duel', { private: true }));
    await settled(first.leave());
    await clock.run(PRIVATE_EMPTY_MS - 1000);
    const again = await settled(host.join(first.invite));
    await clock.run(2000);
    expect(again.status).toBe('playing');
    await settled(again.leave());
    await clock.run(PRIVATE_EMPTY_MS);
    expect(await codeOf(host.join(first.invite))).toBe('unknown-invite');
  });

  test('takes back a spectator whose connection broke', async () => {
    const { arrive, connect, settled, clock } = await lobbyOf();
    const { invite } = await settled((await arrive()).play('duel', { private: true }));
    const { session, wire } = await connect({}, 'websocket');
    const seat = await settled(session.join(invite, { spectate: true }));
    wire.breakSocket();
    expect(seat.status).toBe('reconnecting');
    await clock.run(1000);
    expect(seat.status).toBe('spectating');
  });

  test('is one of at most ten that people are in', async () => {
    const { arrive, codeOf, settled } = await lobbyOf();
    const host = await arrive();
    for (let i = 0; i < 10; i++) {
      const { invite } = await settled(host.play('duel', { private: true }));
      await settled((await arrive()).join(invite));
    }
    expect(await codeOf(host.play('duel', { private: true }))).toBe('too-many');
  });

  test('that nobody is in makes room for a new one, the oldest first', async () => {
    const { arrive, codeOf, settled } = await lobbyOf();
    const host = await arrive();
    const invites = [];
    for (let i = 0; i < 12; i++) {
      invites.push((await settled(host.play('duel', { private: true }))).invite);
      if (i === 0) await settled((await arrive()).join(invites[0]));
    }
    const codes = [];
    for (const invite of invites) codes.push(await codeOf(host.invitation(invite)));
    expect(codes).toEqual(['ok', 'unknown-invite', 'unknown-invite', ...Array(9).fill('ok')]);
  });
});

test('the list of worlds is pushed when it changes, through a reconnection, until nobody listens', async () => {
  const { arrive, connect, settled, clock } = await lobbyOf();
  const { session, wire } = await connect({}, 'websocket');
  const lists = [];
  const stop = session.onWorlds((worlds) => lists.push(worlds.map(({ players }) => players)));
  await clock.run(3000);
  await settled((await arrive()).play('duel'));
  await clock.run(3000);
  expect(lists).toEqual([[], [1]]);
  wire.breakSocket();
  await clock.run(1000);
  await settled((await arrive()).play('duel'));
  await clock.run(1100);
  expect(lists.at(-1)).toEqual([2]);
  stop();
  await clock.run(50);
  const { bytesReceived } = session.stats;
  await settled((await arrive()).play('duel'));
  await clock.run(1100);
  expect(session.stats.bytesReceived - bytesReceived).toBeLessThan(100);
});
