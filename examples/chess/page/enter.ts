import type { QueueProgress, Seat, Session } from 'tickwell/client';
import { chess } from '../game.js';

export type ChessSeat = Seat<typeof chess>;

export const addressOf = ({ invite }: { invite: string }): string => `?invite=${invite}`;

/** Any other address is the list of games, which takes no seat. */
export const leadsToGame = (query: URLSearchParams): boolean =>
  ['invite', 'world', 'queue', 'private', 'computer'].some((name) => query.has(name));

/** Takes the seat that the address asks for. A new game's own address replaces it, so no reload or Back starts another. */
export async function enter(
  session: Session,
  query: URLSearchParams,
  onProgress: (progress: QueueProgress) => void,
): Promise<ChessSeat> {
  if (query.has('invite') || query.has('world')) return session.follow(chess, `${query}`, { orWatch: true });
  const options = { daysPerMove: Number(query.get('days') ?? 3) };
  const seat = await (query.has('queue')
    ? session.queue(chess, { options, onProgress })
    : session.play(chess, { options, private: true }));
  history.replaceState(null, '', addressOf(seat));
  if (query.has('computer')) await seat.send('callBot');
  return seat;
}
