import type { Seat } from 'tickwell/client';
import type { auction } from './games/auction/game.js';
import type { quarry } from './games/quarry/game.js';

type QuarrySeat = Seat<typeof quarry>;
type AuctionSeat = Seat<typeof auction>;

/** Waits for the first frame after which `holds` is true. */
export function frameWhere(seat: QuarrySeat | AuctionSeat, holds: () => unknown): Promise<void> {
  return new Promise((resolve, reject) => {
    const check = (): void => {
      if (!holds()) return;
      stop();
      resolve();
    };
    const stop = seat.onFrame(check);
    seat.closed.then(({ code, message }) => reject(new Error(`The seat closed with ${code}: ${message}`)));
    check();
  });
}

/** A copy that JSON can hold, with rows in the order of their ids. */
function plain(state: object): object {
  const text = JSON.stringify(state, (_key, value) => {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Uint8Array) return [...value];
    return Array.isArray(value) && value[0]?.id ? [...value].sort((a, b) => a.id - b.id) : value;
  });
  return JSON.parse(text);
}

/** All that a miner sees, without what bots and ticks move. */
export async function quarryState(seat: QuarrySeat): Promise<object> {
  await frameWhere(seat, () => seat.mine.miners.length);
  const { globals, rocks, plans } = seat.state;
  const { player, options, level, invite } = seat;
  return plain({ player, options, level, invite, globals, rocks, plans, miners: seat.mine.miners });
}

export async function auctionState(seat: AuctionSeat): Promise<object> {
  await frameWhere(seat, () => seat.mine.hands.length);
  return plain({ player: seat.player, invite: seat.invite, ...seat.state });
}

/** Walks by controls, digs, and waits for the timer that the dig sets. Returns the events. */
export async function dig(seat: QuarrySeat, toX: number): Promise<object[]> {
  const stopWalking = seat.onFrame(() => seat.control({ toX, rest: true }));
  await frameWhere(seat, () => seat.mine.miners[0]?.x === toX);
  stopWalking();
  const heard: object[] = [];
  const stops = [seat.onEvent('dug', (dug) => heard.push(dug)), seat.onEvent('blasted', (blast) => heard.push(blast))];
  const result = await seat.send('dig', { reach: 300 });
  if (!result.ok) throw new Error(result.reason);
  await frameWhere(seat, () => heard.length === 2);
  for (const stop of stops) stop();
  return heard;
}

/** Bids, and waits for the service that the bid calls. Returns the event. */
export async function bid(seat: AuctionSeat, amount: number): Promise<object | undefined> {
  let heard: object | undefined;
  const stop = seat.onEvent('paid', (paid) => {
    if (paid.receipt === `Paid ${amount}`) heard = paid;
  });
  const result = await seat.send('bid', { amount });
  if (!result.ok) throw new Error(result.reason);
  await frameWhere(seat, () => heard);
  stop();
  return heard;
}

/** The file that the world's rules were built from. It asks again when a reload has interrupted the question. */
export async function locate(seat: {
  status: string;
  send(input: 'locate'): ReturnType<QuarrySeat['send']>;
}): Promise<string> {
  for (;;) {
    const result = await seat.send('locate');
    if (!result.ok && (result.reason.endsWith('/game.ts') || seat.status === 'closed')) return result.reason;
  }
}

/** Waits until a bot's miner has moved. */
export async function botMoves(seat: QuarrySeat): Promise<void> {
  const places = (): string =>
    String(seat.state.miners.filter(({ name }) => name !== 'ada' && name !== 'bo').map(({ x }) => x));
  await frameWhere(seat, places);
  const before = places();
  await frameWhere(seat, () => places() !== before);
}
