import { systemClock } from '../base/clock.js';
import type { LinkMaker } from '../link/link-maker.js';
import { socketTo, socketUrl } from './connection/socket.js';
import { KeptIdentity } from './session/identity.js';
import { LiveSession } from './session/live-session.js';
import type { WatchPage } from './session/page.js';
import type { Session, Wait } from './session/session.js';

export interface ConnectOptions {
  /** An earlier session's `token`. */
  readonly token?: string;
  /** How long to keep trying after the connection is lost: two minutes, unless given. */
  readonly reconnectMs?: number;
  /** How long to keep trying a server that is busy or slow to answer, in `connect` and in entering a world: 30 s, unless given. */
  readonly retryMs?: number;
  /** Hears why the player has to wait, and `undefined` when that is over. */
  onWait?(wait: Wait | undefined): void;
  /** Play moves to a datagram link when one can be had: UDP in Node, WebRTC in a browser. `'websocket'` stays put. */
  readonly link?: 'auto' | 'websocket';
  /** For a page that takes no seat, such as a lobby: it is the browser's guest even under `tickwell dev`, where a new tab is otherwise a new guest. It does not follow a party's leader. */
  readonly onlooker?: boolean;
}

/** What differs between a browser and Node. */
export interface Platform {
  newWebSocket(url: URL): WebSocket;
  linksTo(server: URL): LinkMaker | undefined;
  readonly watchPage?: WatchPage;
}

export async function connectWith(
  { newWebSocket, linksTo, watchPage }: Platform,
  server: string | URL,
  { token, reconnectMs = 120_000, retryMs = 30_000, onWait, link = 'auto', onlooker = false }: ConnectOptions = {},
): Promise<Session> {
  const url = socketUrl(server);
  if (link !== 'auto' && link !== 'websocket')
    throw new TypeError(`link must be 'auto' or 'websocket', not ${JSON.stringify(link)}`);
  const wayTo = (to: URL) => ({
    openSocket: socketTo(to, newWebSocket),
    links: link === 'auto' ? linksTo(to) : undefined,
  });
  const deps = {
    ...wayTo(url),
    wayTo: (other: string) => wayTo(socketUrl(other)),
    clock: systemClock,
    identity: new KeptIdentity(url, onlooker),
    token,
    reconnectMs,
    retryMs,
    onWait,
    onlooker,
    watchPage,
  };
  return (await LiveSession.open(deps)) as unknown as Session;
}
