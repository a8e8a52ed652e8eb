import { Chess } from 'chess.js';
import { startWorld, startWorlds, type TestSeat, type TestWorld } from 'tickwell/testing';
import { describe, expect, test } from 'vitest';
import { chess, DAY_MS } from './game.js';

import { canMate, inputOf, positionOf, turnOf } from './position.js';
import rules from './rules.js';

type Run = TestWorld<typeof chess>;
type Seat = TestSeat<typeof chess>;

const HOUR_MS = 3_600_000;
const MATCHED = { matched: true };
const FOOLS_MATE = 'f3 e5 g4 Qh4#';

const colorOf = (seat: Seat) => seat.mine.sides[0].color;
const headline = (seat: Seat) => seat.note;

function sitDown(run: Run, accounts = [1, 2]) {
  const seats = accounts.map((account) => run.join({ account }));
  const [white, black] = colorOf(seats[0]) === 'w' ? seats : seats.toReversed();
  /** Plays moves such as `'e4 e5'`, each by the side whose turn it is. */
  function play(moves: string) {
    for (const san of moves.split(' ')) {
      const move = new Chess(run.state.globals.fen).move(san);
      expect((move.color === 'w' ? white : black).send('move', inputOf(move))).toEqual({ ok: true });
    }
  }
  return { run, white, black, play };
}

/** A rated game. With a position, that comes after a move by each. */
async function game(fen?: string) {
  const table = sitDown(await startWorld(rules, MATCHED));
  if (!fen) return table;
  table.play('e4 e5');
  table.run.stage(({ globals }) => Object.assign(globals, { fen, positions: [positionOf(fen)] }));
  return table;
}

describe('moves', () => {
  test('a move that is early, out of turn, illegal or nonsense is turned down, and changes nothing', async () => {
    const alone = (await startWorld(rules)).join();
    expect(alone.send('move', { from: 'e2', to: 'e4' })).toEqual({ ok: false, reason: 'Wait for an opponent' });
    const { run, white, black } = await game();
    const before = run.state;
    expect(black.send('move', { from: 'e7', to: 'e5' })).toEqual({ ok: false, reason: 'It is not your move' });
    for (const [from, to] of [
      ['e2', 'e5'],
      ['e7', 'e5'],
      ['', 'e4'],
      ['z9', '??'],
      ['E2', 'e4'],
    ])
      expect(white.send('move', { from, to })).toEqual({ ok: false, reason: 'That move is not legal' });
    expect(white.send('move', { from: 'e2', to: 'e4', promotion: 'q' }).ok).toBe(false);
    expect(run.state).toEqual(before);
  });

  test('castling and en passant come through a recovery', async () => {
    const { run, play } = await game();
    play('e4 a6 Nf3 a5 Be2 a4 e5 d5');
    run.recover();
    play('exd6 h6 O-O');
    expect(positionOf(run.state.globals.fen)).toBe('rnbqkbnr/1pp1ppp1/3P3p/8/p7/5N2/PPPPBPPP/RNBQ1RK1 b kq -');
    await run.checkDeterminism();
  });

  test('a pawn becomes the piece that its player chooses', async () => {
    const { run, white } = await game('8/P6k/7p/8/8/8/8/K7 w - - 0 40');
    expect(white.send('move', { from: 'a7', to: 'a8' })).toEqual({ ok: false, reason: 'Choose a piece to promote to' });
    white.send('move', { from: 'a7', to: 'a8', promotion: 'n' });
    expect(run.state.moves.at(-1)?.san).toBe('a8=N');
  });
});

describe('endings', () => {
  test('checkmate wins, is rated once, and stops play', async () => {
    const { run, white, black, play } = await game();
    play(FOOLS_MATE);
    expect([headline(white), headline(black)]).toEqual(['New: You lost by checkmate', 'New: You won by checkmate']);
    expect(black.send('resign')).toEqual({ ok: false, reason: 'The game is over' });
    black.leave();
    expect(run.ratings).toEqual([[[black.account], [white.account]]]);
  });

  test.each([
    ['stalemate', '7k/8/8/6Q1/8/8/8/K7 w - - 0 40', 'Qg6'],
    ['material', '7k/8/8/8/8/8/1r6/KN6 w - - 0 40', 'Kxb2'],
    ['fiftyMoves', '7k/8/8/8/8/8/8/KR6 w - - 99 90', 'Rb2'],
  ])('%s draws', async (ending, fen, move) => {
    const { run, white, black, play } = await game(fen);
    play(move);
    expect(run.state.globals.result).toEqual({ ending });
    expect(run.ratings).toEqual([[[white.account, black.account]]]);
  });

  test('a mate on the fiftieth move wins', async () => {
    const { run, play } = await game('7k/8/6K1/8/8/8/8/1R6 w - - 99 90');
    play('Rb8#');
    expect(run.state.globals.result).toEqual({ ending: 'checkmate', winner: 'w' });
  });

  test('the third repetition draws, through a recovery and a sleep', async () => {
    const { run, white, black, play } = await game();
    play('Nf3 Nf6 Ng1 Ng8');
    run.recover();
    play('Nf3 Nf6');
    for (const seat of [white, black]) seat.away();
    run.advance(DAY_MS);
    expect(run.asleep).toBe(true);
    for (const seat of [white, black]) seat.back();
    play('Ng1');
    expect(run.state.globals.result).toBeUndefined();
    play('Ng8');
    expect(run.state.globals.result).toEqual({ ending: 'repetition' });
    await run.checkDeterminism();
  });

  test('a position with other castling rights is no repetition', async () => {
    const { run, play } = await game();
    play('e4 e5 Ke2 Ke7 Ke1 Ke8 Ke2 Ke7 Ke1 Ke8');
    expect(run.state.globals.result).toBeUndefined();
  });

  test.each(['resigning', 'leaving'])('%s loses, and counts for an opponent who is away', async (way) => {
    const { run, white, black, play } = await game();
    play('e4 e5');
    black.away();
    if (way === 'leaving') white.leave();
    else white.send('resign');
    expect(headline(black)).toBe('New: You won by resignation');
    expect(run.ratings).toEqual([[[black.account], [white.account]]]);
    expect(() => run.join()).toThrow();
  });

  test('an offer of a draw stands until it is declined, answered by a move, or accepted', async () => {
    const { run, white, black, play } = await game();
    expect(white.send('offerDraw').ok).toBe(false);
    play('e4 e5');
    white.send('offerDraw');
    expect(white.send('declineDraw').ok).toBe(false);
    black.send('declineDraw');
    expect(white.send('offerDraw')).toEqual({ ok: false, reason: 'Move before you offer another draw' });
    play('d4');
    white.send('offerDraw');
    expect(headline(black)).toBe('Your move, draw offered');
    play('d5');
    expect(run.state.globals.drawOfferedBy).toBeUndefined();
    play('c4');
    black.send('offerDraw');
    play('c5');
    white.send('offerDraw');
    expect(run.state.globals.result).toEqual({ ending: 'agreement' });
  });

  test('a game that the queue did not make is not rated', async () => {
    const { run, play } = sitDown(await startWorld(rules));
    play(FOOLS_MATE);
    expect([run.state.globals.result?.winner, run.ratings]).toEqual(['b', []]);
  });
});

describe('the calendar', () => {
  test('each move has its days, and the flag falls in a sleeping world', async () => {
    const { run, white, black, play } = await game();
    play('e4');
    run.advance(2 * DAY_MS);
    play('e5');
    expect(white.noteData).toEqual({
      wantsAttention: true,
      deadline: Date.UTC(2030, 0, 6),
      opponent: `P${black.account}`,
    });
    for (const seat of [white, black]) seat.away();
    run.recover();
    run.advance(3 * DAY_MS - 1);
    expect([run.asleep, run.state.globals.phase]).toEqual([true, 'playing']);
    run.advance(1);
    expect(headline(white)).toBe('New: You lost on time');
    expect(run.ratings).toEqual([[[black.account], [white.account]]]);
    await run.checkDeterminism();
  });

  test('a flag that falls against a bare king draws', async () => {
    const { run } = await game('7k/8/8/8/8/8/8/KR6 w - - 0 40');
    run.advance(3 * DAY_MS);
    expect(run.state.globals.result).toEqual({ ending: 'timeWithoutMaterial' });
  });

  test.each([
    ['a pawn', 'k7/8/8/8/8/8/P7/K7', true],
    ['two knights', 'k7/8/8/8/8/8/8/KNN5', true],
    ['a knight against a rook', 'kr6/8/8/8/8/8/8/KN6', true],
    ['a knight against a queen', 'kq6/8/8/8/8/8/8/KN6', false],
    ['a bishop against a pawn', 'k7/p7/8/8/8/8/8/KB6', true],
    ['a bishop against a rook', 'kr6/8/8/8/8/8/8/KB6', false],
    ['a bishop against one of the other shade', 'kb6/8/8/8/8/8/8/KB6', true],
  ])('whether White can mate with %s', (_, pieces, can) => {
    expect(canMate(`${pieces} b - - 0 40`, 'w')).toBe(can);
  });

  test('a game that nobody joins is aborted after a week, and is gone after another', async () => {
    const run = await startWorld(rules);
    const host = run.join();
    host.away();
    run.advance(7 * DAY_MS);
    expect([host.note, run.ended]).toEqual(['New: Aborted', undefined]);
    run.advance(7 * DAY_MS);
    expect(run.ended).toBeDefined();
  });

  test.each(['time', 'leaving'])('before both have moved, %s aborts a game unrated', async (way) => {
    const { run, white, black, play } = await game();
    play('e4');
    if (way === 'time') run.advance(3 * DAY_MS);
    else black.leave();
    expect([headline(white), run.ratings]).toEqual(['New: Aborted', []]);
  });
});

describe('my games', () => {
  test('one account has several games, each with its own clock, and a result stays for a week unseen', async () => {
    const worlds = await startWorlds([rules]);
    for (const [opponent, daysPerMove] of [
      [2, 1],
      [3, 14],
    ]) {
      const { white, black, play } = sitDown(await worlds.run(chess, { options: { daysPerMove } }), [1, opponent]);
      play(white.account === 1 ? 'e4 e5' : 'e4 e5 d4');
      for (const seat of [white, black]) seat.away();
    }
    const list = () => worlds.myWorlds(1).map(({ note, data }) => [note, data?.deadline, data?.opponent]);
    const slow = ['Your move', Date.UTC(2030, 0, 15), 'P3'];
    expect(list()).toEqual([['Your move', Date.UTC(2030, 0, 2), 'P2'], slow]);
    await worlds.advance(8 * DAY_MS - 1);
    expect(list()).toEqual([['New: You lost on time', undefined, 'P2'], slow]);
    await worlds.advance(1);
    expect(list()).toEqual([slow]);
  });

  test('a finished game goes an hour after both have seen it, or when both have left', async () => {
    const { run, white, black, play } = await game();
    expect(white.send('sawResult').ok).toBe(false);
    play(FOOLS_MATE);
    black.send('sawResult');
    run.advance(6 * DAY_MS);
    expect([white, black].map(({ noteData }) => noteData?.wantsAttention)).toEqual([true, false]);
    white.send('sawResult');
    run.advance(HOUR_MS - 1);
    expect(run.ended).toBeUndefined();
    run.advance(1);
    expect(run.ended).toBeDefined();

    const next = await game();
    next.white.leave();
    expect(next.run.ended).toBeUndefined();
    next.black.think();
    expect(next.run.ended).toBe('Both players have left');
  });

  test('a new name reaches the note', async () => {
    const { white, black } = await game();
    black.rename('Zoë');
    expect([white.note, white.noteData?.opponent]).toEqual(['Your move', 'Zoë']);
  });
});

describe('the bot', () => {
  test.each([
    ['mates in one', '6k1/5ppp/8/8/8/7q/6P1/K3R3 w - - 0 30', /^Re8#$/],
    ['takes a free queen', '6k1/8/8/8/8/7q/6P1/K7 w - - 0 30', /^gxh3$/],
    ['leaves a pawn that costs its queen', '6k1/8/2p5/3p4/8/8/8/K2Q4 w - - 0 30', /^(?!Qxd5)/],
    ['leaves a knight that costs a mate', '4r1k1/5ppp/8/n7/8/8/5PPP/R5K1 w - - 0 30', /^(?!Rxa5)/],
  ])('%s', async (_, fen, san) => {
    const { run, white } = await game(fen);
    white.think();
    expect(run.state.moves.slice(2).map((move) => move.san)).toEqual([expect.stringMatching(san)]);
  });

  test('accepts a draw only when it is behind', async () => {
    const { run, white, black } = await game('7k/8/8/8/8/8/8/KR6 w - - 0 40');
    black.send('offerDraw');
    white.think();
    expect(run.state.globals).toMatchObject({ phase: 'playing', drawOfferedBy: undefined });
    white.send('offerDraw');
    black.think();
    expect(run.state.globals.result).toEqual({ ending: 'agreement' });
  });

  test('comes when called, answers a player who has gone away, and goes with them', async () => {
    const run = await startWorld(rules);
    const person = run.join();
    const own = colorOf(person);
    person.send('callBot');
    run.advance(5000);
    for (let moves = 0; moves < 6; moves++) {
      expect(turnOf(run.state.globals.fen)).toBe(own);
      person.think();
      person.away();
      run.advance(HOUR_MS);
      person.back();
    }
    expect(run.state.moves.length).toBeGreaterThan(10);
    expect([person.noteData?.opponent, run.ratings]).toEqual(['Computer', []]);
    person.leave();
    expect(run.ended).toBeDefined();
    await run.checkDeterminism();
  });
});

test('the text mode takes moves in either notation, and draws the board', async () => {
  const { white, black } = await game();
  const [first, second] = [white.openText(), black.openText()];
  first.send('e5\n');
  expect(first.received.at(-1)).toContain('Send a legal move');
  first.send('e4\n');
  expect(second.received.at(-1)).toMatch(/4 \| \. {2}\. {2}\. {2}\. {2}P.*Black to move: you/s);
  second.send('e7e5\n');
  first.send('resign\n');
  expect(second.received.at(-1)).toContain('You won by resignation');
});
