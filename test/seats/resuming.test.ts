import { describe, expect, test } from 'vitest';
import { simulated } from '../support/in-memory/simulated.js';
import { diary, notesOf } from './games.js';

async function browser() {
  const net = await simulated([diary('a'), diary('b')]);
  let page = await net.connect({}, 'websocket', undefined, { reconnectMs: 0 });
  /** Drops the page's connection, and opens another as the same guest. A tab that was reloaded knows its `invite`. */
  async function reopen(invite?: string, awayMs = 10) {
    const { token } = page.session;
    page.wire.breakSocket(1001);
    await net.clock.run(awayMs);
    const identity = { resume: invite ?? 'any', keep() {}, keepSeat() {}, forget() {} };
    page = await net.connect({}, 'websocket', token, { reconnectMs: 0, identity });
    return page.session;
  }
  const stranger = async () => (await net.connect({}, 'websocket')).session;
  return { ...net, session: page.session, reopen, stranger };
}

const placeOf = ({ world, player }) => [world, player];

describe('a first entry takes back a seat', () => {
  test('in a world whose seats are closed', async () => {
    const { session, settled, reopen } = await browser();
    const seat = await settled(session.play('a'));
    await settled(seat.send('shut'));
    const back = await settled((await reopen()).follow('a', ''));
    expect([placeOf(back), notesOf(back)]).toEqual([placeOf(seat), ['join 1', 'away 1', 'back 1']]);
  });

  test.for([{}, { private: true }])('in a private world, when it asks for %o', async (params) => {
    const { session, settled, reopen } = await browser();
    const seat = await settled(session.play('a', { private: true }));
    expect(placeOf(await settled((await reopen()).play('a', params)))).toEqual(placeOf(seat));
  });

  test.for(['play', 'queue'])('in a match from the queue, by %s', async (entry) => {
    const { session, settled, reopen, stranger } = await browser();
    const other = await stranger();
    const [seat] = await settled(Promise.all([session.queue('a'), other.queue('a')]));
    expect(placeOf(await settled((await reopen())[entry]('a')))).toEqual(placeOf(seat));
  });

  test('that does not fit it only after a reload of the same address', async () => {
    const { session, settled, reopen } = await browser();
    const seat = await settled(session.play('a', { options: { room: 1 } }));
    const wish = { private: true, options: { room: 2 } };
    expect(placeOf(await settled((await reopen(seat.invite)).play('a', wish)))).toEqual(placeOf(seat));
    expect((await settled((await reopen()).play('a', wish))).world).not.toBe(seat.world);
  });

  test("in the host's private world even after the hold, so that the invite lives on", async () => {
    const { session, settled, reopen } = await browser();
    const { invite } = await settled(session.play('a', { private: true }));
    const back = await settled((await reopen(invite, 40_000)).play('a', { private: true }));
    expect([back.invite, back.player]).toEqual([invite, 2]);
  });
});

test('a later entry, one in another game and one with resume: false leave a held seat alone', async () => {
  const { session, settled, reopen } = await browser();
  const { world, invite } = await settled(session.play('a', { private: true }));
  const again = await reopen(invite);
  const others = [await settled(again.play('b')), await settled(again.play('a', { private: true }))];
  await settled(others[1].leave());
  others.push(await settled((await reopen(invite)).play('a', { private: true, resume: false })));
  expect(new Set([world, ...others.map((seat) => seat.world)]).size).toBe(4);
});

test('a private world that another connection plays in is not taken from it', async () => {
  const { session, settled, connect } = await browser();
  const seat = await settled(session.play('a', { private: true }));
  const second = (await connect({}, 'websocket', session.token)).session;
  expect((await settled(second.play('a', { private: true }))).world).not.toBe(seat.world);
  expect(seat.status).toBe('playing');
});

test("a second tab takes over a private world or a match, where a program's second session leaves it alone", async () => {
  const { session, settled, connect } = await browser();
  const seat = await settled(session.play('a', { private: true }));
  const another = async (resume) =>
    (await connect({}, 'websocket', session.token, { identity: { resume, keep() {}, keepSeat() {} } })).session;
  const program = await settled((await another(false)).play('a', { options: { room: 1 } }));
  expect(program.world).not.toBe(seat.world);
  const [second, third] = [await another('any'), await another('any')];
  expect(placeOf(await settled(second.play('a', { options: { room: 0 } })))).toEqual(placeOf(seat));
  expect(placeOf(await settled(third.queue('a')))).toEqual(placeOf(program));
});

test('a connection that comes back by itself takes the seat from its own dead one, and from no other', async () => {
  const { connect, settled, clock } = await simulated(diary('a'));
  const laptop = await connect({}, 'websocket');
  const seat = await settled(laptop.session.play('a'));
  const outage = async (meanwhile = async () => {}) => {
    laptop.wire.blocked.socket = true;
    await clock.run(10_000);
    await meanwhile();
    laptop.wire.blocked.socket = false;
    await clock.run(3000);
  };
  await outage();
  expect([seat.status, notesOf(seat)]).toEqual(['playing', ['join 1']]);
  let phone: typeof seat;
  await outage(async () => {
    phone = await settled((await connect({}, 'websocket', laptop.session.token)).session.resume());
  });
  expect([(await seat.closed).code, phone.status]).toEqual(['replaced', 'playing']);
});

test('resume gives whatever seat the account holds, and seats lists them', async () => {
  const { session, settled, reopen, clock } = await browser();
  expect([await settled(session.seats()), await settled(session.resume())]).toEqual([[], undefined]);
  const first = await settled(session.play('a', { private: true }));
  const second = await settled((await reopen()).play('b'));
  const third = await reopen();
  const infoOf = ({ world, invite, schema }) => ({ world, invite, game: schema.id });
  expect(await settled(third.seats())).toEqual([second, first].map(infoOf));
  expect(placeOf(await settled(third.resume('a')))).toEqual(placeOf(first));
  expect(await settled(third.seats())).toEqual([second, first].map(infoOf));
  const last = await reopen();
  expect(placeOf(await settled(last.resume()))).toEqual(placeOf(second));
  await clock.run(30_000);
  expect([await settled(last.resume('a')), await settled(last.seats())]).toEqual([undefined, [infoOf(second)]]);
});

test('private worlds that only hold a seat for their host do not block a new one', async () => {
  const { session, settled, reopen } = await browser();
  await settled(session.setName('Pat'));
  const worlds = new Set();
  for (let i = 0; i < 12; i++)
    worlds.add((await settled((await reopen()).play('a', { private: true, resume: false }))).world);
  expect(worlds.size).toBe(12);
});

test.for([5, 15, 25, 35, 45])('an entry whose connection breaks after %d ms gives one seat', async (ms) => {
  const { connect, settled, clock } = await simulated(diary('a'));
  const { session, wire } = await connect({ latencyMs: 10 }, 'websocket', undefined, { retryMs: 5000 });
  await settled(session.setName('Pat'));
  const entering = session.play('a', { private: true });
  await clock.run(ms);
  wire.breakSocket();
  const seat = await settled(entering);
  await clock.run(1000);
  expect([seat.status, seat.player, (await settled(session.seats())).length]).toEqual(['playing', 1, 1]);
});

test.for([-1, 0, 1, 15, 25, 45])('one who registers %d ms after a first play has that seat', async (ms) => {
  const { connect, settled, clock } = await simulated(diary('a'));
  const { session } = await connect({ latencyMs: 20 }, 'websocket');
  const early = ms < 0 && session.register('Pat', 'secret');
  const playing = session.play('a');
  if (ms > 0) await clock.run(ms);
  const [seat, member] = await settled(Promise.all([playing, early || session.register('Pat', 'secret')]));
  const other = (await connect({}, 'websocket', session.token)).session;
  expect([session.account, other.account]).toEqual([member, member]);
  expect(await settled(other.seats())).toMatchObject([{ world: seat.world }]);
});
