import type { Definition, Game } from '../game/definition.js';
import { systemClock } from '../wire/clock.js';
import { KeptIdentity } from './identity.js';
import { LiveSession } from './live-session.js';
import type { SeatOf } from './seat.js';
import type { AnyGame, Session } from './session.js';
import { socketUrl, webSocketTo } from './socket.js';

export { TickwellError } from './error.js';
export type { Session } from './session.js';

/** A seat in a world of a game, as in `Seat<typeof coins>`. */
export type Seat<G extends Game = Game<AnyGame>> = SeatOf<Extract<G['types'], Definition>>;

export interface ConnectOptions {
  /** An earlier session's `token`. */
  readonly token?: string;
  /** How long to keep trying after the connection is lost: two minutes, unless given. */
  readonly reconnectMs?: number;
}

/** Connects to a server by the address of its pages, such as `http://localhost:8080`. */
export async function connect(
  server: string | URL,
  { token, reconnectMs = 120_000 }: ConnectOptions = {},
): Promise<Session> {
  const url = socketUrl(server);
  const session = await LiveSession.open({
    openPipe: webSocketTo(url),
    clock: systemClock,
    identity: new KeptIdentity(url),
    token,
    reconnectMs,
  });
  return session as unknown as Session;
}
