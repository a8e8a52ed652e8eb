import { startWorld, type TestWorld } from 'tickwell/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBank } from './bank/server.js';
import { type Card, DECK, worthOf } from './cards.js';
import { chipsBefore } from './chips.js';
import { READY_MS } from './clock.js';
import { PATIENCE_MS } from './game.js';
import { FIRST_DEAL_MS, SHOWDOWN_MS, SLOW_BANK_MS } from './round.js';
import thirtyOne from './rules.js';

const TURN_MS = 20_000;
const [HIGH, LOW, LOWER, OPEN] = ['Ks Qs 9s', 'Kh 9h 7c', 'Kd 7d 8c', 'As 7h 8d'];

/** `'Ks 10h'` is the king of spades and the ten of hearts. */
const cards = (names: string): Card[] =>
  names.split(' ').flatMap((name) => DECK.filter(({ rank, suit }) => rank + suit[0] === name));

/** A round with these hands, in which it is the first player's turn. */
async function deal(...hands: string[]) {
  const run = await startWorld(thirtyOne, { options: { fillTo: 0 } });
  const players = hands.map(() => run.join());
  run.advance(FIRST_DEAL_MS);
  run.stage(({ globals, tables }) => {
    globals.open = cards(OPEN);
    for (const [i, seat] of [...tables.seats].entries()) seat.cards = cards(hands[i]);
  });
  return { run, players };
}

const winnings = (run: TestWorld<typeof thirtyOne>) => run.state.seats.map(({ won }) => won);

async function openBank() {
  const bank = await startBank(0);
  vi.stubEnv('BANK_URL', bank.url);
  onTestFinished(() => {
    bank.close();
    vi.unstubAllEnvs();
  });
  return bank;
}

test.for([
  ['As Ks 10s', 31],
  ['7s 7h 7d', 30.5],
  ['Ah 8s 7s', 15],
  ['Ah 8s 7d', 11],
] as const)('%s is worth %d', ([hand, worth]) => {
  expect(worthOf(cards(hand))).toBe(worth);
});

test('a deal needs two players, uses each card once, and shows a hand only to its holder', async () => {
  const run = await startWorld(thirtyOne, { options: { fillTo: 0 } });
  const ada = run.join();
  run.advance(60_000);
  expect(ada.state.globals.phase).toBe('waiting');
  run.join();
  run.advance(FIRST_DEAL_MS);

  const { globals, seats } = run.state;
  const dealt = [...globals.stock, ...globals.open, ...seats.flatMap((seat) => seat.cards)];
  expect([dealt.length, dealt]).toEqual([32, expect.arrayContaining([...DECK])]);
  expect(ada.state.seats.map((seat) => seat.cards)).toEqual([seats[0].cards, undefined]);
  expect(run.spectator.state.seats.map((seat) => seat.cards)).toEqual([undefined, undefined]);
  expect(ada.state.globals).not.toHaveProperty('stock');
});

test('until the showdown, the others are sent the same bytes whatever a hand holds', async () => {
  const sent = [];
  for (const hand of [HIGH, LOWER]) {
    const { run, players } = await deal(hand, LOW);
    players[0].send('knock');
    sent.push([players[1].frames, run.spectator.frames]);
  }
  expect(sent[0]).toEqual(sent[1]);
});

test('players swap one card or all three, each in their turn', async () => {
  const { run, players } = await deal(LOW, LOWER);
  const [ada, bob] = players;
  expect(bob.send('pass')).toEqual({ ok: false, reason: 'It is not your turn' });
  ada.send('swap', { give: 2, take: 1 });
  bob.send('swapAll');
  expect([ada.mine.seats[0].cards, bob.mine.seats[0].cards]).toEqual([cards('Kh 9h 7h'), cards('As 7c 8d')]);
  expect(run.spectator.state.globals).toMatchObject({ open: cards(LOWER), turn: ada.player });
  expect(bob.heard('moved')[0]).toEqual({ name: 'P1', move: 'swap', took: cards('7h')[0] });
});

test('after a knock the others have one turn each, and then all hands are shown', async () => {
  const { run, players } = await deal(LOW, HIGH, LOWER);
  players[0].send('pass');
  players[1].send('knock');
  expect(players[2].send('knock')).toEqual({ ok: false, reason: 'Someone has knocked already' });
  players[2].send('pass');
  expect(run.state.globals.phase).toBe('playing');
  players[0].send('pass');
  expect(run.spectator.state.seats.map((seat) => seat.cards)).toEqual([LOW, HIGH, LOWER].map(cards));
  expect([winnings(run), run.scores]).toEqual([[0, 36, 0], [{ account: 2, points: 36 }]]);
});

test('31 ends the round at once', async () => {
  const { run, players } = await deal(HIGH, LOW);
  players[0].send('swap', { give: 2, take: 0 });
  expect(winnings(run)).toEqual([24, 0]);
});

test('when all pass there are new cards, until the stock runs out, and equal hands share the pot', async () => {
  const { run, players } = await deal(HIGH, 'Kc Qc 9c');
  const next = run.state.globals.stock.slice(0, 3);
  for (const player of players) player.send('pass');
  expect(run.state.globals.open).toEqual(next);
  for (let lap = 0; lap < 7; lap++) for (const player of players) player.send('pass');
  expect(winnings(run)).toEqual([12, 12]);
});

test('a turn runs out on time, even across a restart, and the third in a row costs the seat', async () => {
  const { run, players } = await deal(HIGH, LOW);
  const [ada, bob] = players;
  run.advance(TURN_MS - 1);
  run.recover();
  expect(bob.state.globals).toMatchObject({ turn: ada.player, deadline: run.world.time + 1 });
  run.advance(1);
  expect([bob.state.globals.turn, bob.heard('moved')]).toMatchObject([bob.player, [{ move: 'timeUp' }]]);
  for (let missed = 1; missed < 3; missed++) {
    expect(ada.kicked).toBeUndefined();
    bob.send('pass');
    run.advance(TURN_MS);
  }
  expect([ada.kicked, winnings(run)]).toEqual(['You missed three turns in a row', [24]]);
});

test('a leaver loses their stake and their turn, and the last player wins without showing', async () => {
  const { run, players } = await deal(HIGH, LOW, LOWER);
  const latecomer = run.join();
  players[0].leave();
  expect(run.state.globals.turn).toBe(players[1].player);
  players[2].leave();
  expect(latecomer.state.seats.map((seat) => seat.cards)).toEqual([undefined, []]);
  expect(run.calls('settle')[0].request.payments.map(({ chips }) => chips)).toEqual([-12, 24, -12]);
});

test('the next deal waits for the bank, which is asked again under the same key', async () => {
  const { run, players } = await deal(HIGH, LOW);
  players[0].send('swap', { give: 2, take: 0 });
  const [first] = run.calls('settle');
  first.fail('No answer');
  run.advance(SHOWDOWN_MS);
  expect(players[1].state.globals).toMatchObject({ phase: 'showdown', bank: 'unreachable' });

  run.recover();
  const [second] = run.calls('settle');
  expect([second.idempotencyKey, second.request]).toEqual([first.idempotencyKey, first.request]);
  second.answer({ balances: [{ account: 1, chips: 112 }] });
  expect(players[1].state.globals).toMatchObject({ phase: 'playing', round: 2, turn: players[1].player });
  expect(players[1].state.seats[0]).toMatchObject({ chips: 112 });
  expect(players[1].state.seats[0].cards).toBeUndefined();

  players[0].leave();
  expect(run.calls('settle')[0].idempotencyKey).not.toBe(first.idempotencyKey);
});

test('the bank pays a round once, though a crash makes the call twice, and knows who comes back', async () => {
  await openBank();
  const { run, players } = await deal(HIGH, LOW);
  players[0].send('swap', { give: 2, take: 0 });
  const [lost] = run.calls('settle');
  run.recover();
  await expect(lost.make()).rejects.toThrow('no longer open');
  await run.calls('settle')[0].make();
  expect(run.state.seats.map(({ chips }) => chips)).toEqual([112, 88]);
  players[1].leave();
  expect((await run.admit({ account: 2 })).mine.seats[0].chips).toBe(88);
});

test('a player gets a seat while the bank is closed', async () => {
  (await openBank()).close();
  const run = await startWorld(thirtyOne);
  expect((await run.admit()).mine.seats).toMatchObject([{ name: 'P1', chips: undefined }]);
});

test.for(['', 'null', '{"payments":[{"account":1,"chips":"9"}]}'])('the bank refuses the body %j', async (body) => {
  const { url } = await openBank();
  const response = await fetch(`${url}/settlements`, { method: 'POST', headers: { 'idempotency-key': 'k' }, body });
  expect(response.status).toBe(400);
});

test('bots play ten rounds with no turn missed, and the play is deterministic', async () => {
  const run = await startWorld(thirtyOne, { options: { fillTo: 4 } });
  const ada = run.join();
  for (let second = 0; second < 2000 && run.state.globals.round <= 10; second++) {
    ada.think();
    run.advance(1000);
    for (const call of run.calls('settle')) call.answer({ balances: [] });
  }
  expect([run.state.globals.round, run.state.seats.length]).toEqual([11, 4]);
  expect(new Set(ada.heard('moved').map(({ move }) => move))).toEqual(new Set(['swap', 'swapAll', 'pass', 'knock']));
  await run.checkDeterminism();
});

test('a turn waits for a player who is away, who comes back to their hand and their stake', async () => {
  const { run, players } = await deal(HIGH, LOW);
  const [ada] = players;
  run.advance(TURN_MS - 1000);
  ada.away();
  run.advance(20_000);
  run.recover();
  ada.back();
  run.advance(1000 + READY_MS - 1);
  expect([ada.state.globals, ada.mine.seats[0].cards]).toMatchObject([{ turn: ada.player, pot: 24 }, cards(HIGH)]);
  run.advance(1);
  expect(ada.heard('moved')).toMatchObject([{ move: 'timeUp' }]);
});

test('a player who is away again and again holds the table up only for so long', async () => {
  const { run, players } = await deal(HIGH, LOW);
  const [ada, bob] = players;
  const began = run.world.time;
  for (let i = 0; i < 200 && run.state.globals.turn === ada.player; i++) {
    ada.back();
    ada.away();
    run.advance(1000);
  }
  expect([run.state.globals.turn, run.world.time - began]).toEqual([bob.player, TURN_MS + PATIENCE_MS]);
});

test('nobody stakes while away, and the deal comes when they are back', async () => {
  const run = await startWorld(thirtyOne, { options: { fillTo: 0 } });
  const [ada] = [run.join(), run.join()];
  ada.away();
  run.advance(20_000);
  expect(run.state.globals).toMatchObject({ phase: 'waiting', pot: 0 });
  ada.back();
  run.advance(FIRST_DEAL_MS);
  expect(run.state.globals.round).toBe(1);
});

test('each chip is shown once, and a bank that hangs is soon mentioned', async () => {
  const { run, players } = await deal(HIGH, LOW);
  run.stage(({ tables }) => {
    for (const seat of tables.seats) seat.chips = 100;
  });
  const shown = ({ seats, globals } = run.spectator.state) => seats.map((seat) => chipsBefore(seat, globals));
  expect(shown()).toEqual([88, 88]);
  players[0].send('swap', { give: 2, take: 0 });
  run.advance(SLOW_BANK_MS);
  expect([shown(), run.state.globals.bank]).toEqual([[112, 88], 'unreachable']);
  run.calls('settle')[0].answer({ balances: [112, 88].map((chips, i) => ({ account: i + 1, chips })) });
  expect([shown(), run.state.globals.bank]).toEqual([[112, 88], 'settled']);
});
