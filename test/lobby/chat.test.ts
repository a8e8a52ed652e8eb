import { expect, test } from 'vitest';
import { rankedGame } from '../fixtures/ranked-games/ranked-game.js';
import { simulated } from '../support/in-memory/simulated.js';

async function room() {
  const rig = await simulated(rankedGame('duel'));
  async function enter(take = (session) => session.play('duel')) {
    const { session, wire } = await rig.connect({}, 'websocket');
    const seat = await rig.settled(take(session));
    const heard = [];
    seat.onChat((message) => heard.push(message));
    const say = (text: string) =>
      rig.settled(seat.say(text)).then(
        () => 'ok',
        ({ code }) => code,
      );
    return { session, wire, seat, heard, say, texts: () => heard.map(({ text }) => text) };
  }
  const watch = ({ seat }) => enter((session) => session.join(seat.world, { spectate: true }));
  return { ...rig, enter, watch };
}

test('players and spectators of one world hear each other, and no other world does', async () => {
  const { enter, watch } = await room();
  const [one, two, elsewhere] = [await enter(), await enter(), await enter()];
  const watcher = await watch(one);
  await one.say('Hello');
  await watcher.say('Go on');
  const all = [
    { from: one.session.account, player: 1, text: 'Hello' },
    { from: watcher.session.account, text: 'Go on' },
  ];
  expect([one.heard, two.heard, watcher.heard, elsewhere.heard]).toEqual([all, all, all, []]);
});

test.each([
  ['  two\r\nlines\u2028\t ', 'two lines'],
  ['\u001b[2J\u009bred\u0007', '[2J red'],
  ['abc\u202edef\u2066', 'abcdef'],
  ['<b>שלום</b> こんにちは 👩‍👩‍👧 🇯🇵', '<b>שלום</b> こんにちは 👩‍👩‍👧 🇯🇵'],
  ['half \ud83d', 'half \ufffd'],
  [`x${'\u0336'.repeat(200)}`, `x${'\u0336'.repeat(8)}`],
  ['🎲'.repeat(280), '🎲'.repeat(280)],
])('chat stays one line of text: %#', async (given, shown) => {
  const speaker = await (await room()).enter();
  await speaker.say(given);
  expect(speaker.texts()).toEqual([shown]);
});

test('a message that is empty or too long is refused, and so is one from outside a world', async () => {
  const { enter, settled } = await room();
  const speaker = await enter();
  for (const text of ['', ' \n', '\u200b\u202e', 'x'.repeat(281)]) expect(await speaker.say(text)).toBe('invalid-chat');
  await settled(speaker.seat.leave());
  expect([await speaker.say('Hello'), speaker.heard]).toEqual(['not-in-a-world', []]);
});

test('an account may say five things at once and then one every two seconds, in whatever world', async () => {
  const { enter, settled, clock } = await room();
  const [speaker, other] = [await enter(), await enter()];
  for (let i = 0; i < 5; i++) expect(await speaker.say('a')).toBe('ok');
  expect([await speaker.say('b'), await other.say('c')]).toEqual(['rate-limited', 'ok']);
  await clock.run(2000);
  expect([await speaker.say('d'), await speaker.say('e')]).toEqual(['ok', 'rate-limited']);
  expect(other.texts().join('')).toBe('aaaaacd');
  const elsewhere = await settled(speaker.session.play('duel', { private: true }));
  await expect(settled(elsewhere.say('f'))).rejects.toMatchObject({ code: 'rate-limited' });
});

test('a crowd that all talk at once is limited as a whole', async () => {
  const { enter, watch, settled } = await room();
  const crowd = [await enter()];
  while (crowd.length < 8) crowd.push(await watch(crowd[0]));
  await settled(Promise.allSettled(crowd.flatMap(({ seat }) => [1, 2, 3, 4, 5].map(() => seat.say('hi')))));
  expect(crowd[0].heard).toHaveLength(30);
});

test('a mute is for the muter alone, lasts through a reconnection, and can be undone', async () => {
  const { enter, watch, settled, clock } = await room();
  const [bore, other] = [await enter(), await enter()];
  const muter = await watch(bore);
  const { id } = bore.session.account;
  await settled(muter.session.mute(id));
  await settled(muter.session.mute(id));
  await bore.say('one');
  muter.wire.breakSocket();
  await clock.run(1000);
  await bore.say('two');
  await other.say('three');
  expect(await settled(muter.session.muted())).toEqual([bore.session.account]);
  await settled(muter.session.mute(id, false));
  await bore.say('four');
  expect([muter.texts(), other.texts()]).toEqual([
    ['three', 'four'],
    ['one', 'two', 'three', 'four'],
  ]);
  await expect(settled(muter.session.mute(999))).rejects.toMatchObject({ code: 'unknown-account' });
});
