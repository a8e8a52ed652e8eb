import type { Commands } from '../wire/messages/lobby.js';
import type { Link, LinkSettings } from './link.js';

export type Ask = <Name extends keyof Commands>(command: Name, args: Commands[Name][0]) => Promise<Commands[Name][1]>;

/** How a client gets a link on its platform. */
export interface LinkMaker {
  readonly kind: 'udp' | 'webrtc';
  /** Agrees on a link with the server, through `ask`. The link is still opening. */
  make(ask: Ask, settings: LinkSettings): Promise<Link>;
}
