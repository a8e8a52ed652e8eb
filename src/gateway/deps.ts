import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import type { Bans } from '../lobby/accounts/bans.js';
import type { Chat } from '../lobby/chat.js';
import type { Games } from '../lobby/games.js';
import type { Leaderboards } from '../lobby/leaderboards.js';
import type { Limits } from '../lobby/limits/limits.js';
import type { ListUpdates } from '../lobby/list/list-updates.js';
import type { Lobby } from '../lobby/lobby.js';
import type { Queueing } from '../lobby/matchmaking/queueing.js';
import type { Parties } from '../lobby/parties.js';
import type { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Sessions } from '../lobby/sessions/sessions.js';
import type { WorldEvents } from '../lobby/worlds/world-events.js';
import type { Origins } from './http/origins.js';
import type { SiteSignIn } from './http/site-sign-in.js';
import type { ClientAddresses } from './network/client-address.js';

/** The one implementation of every command, which each gateway translates its wire onto. */
export interface LobbyServices {
  readonly lobby: Lobby;
  readonly queueing: Queueing;
  readonly parties: Parties;
  readonly games: Games;
  readonly sessions: Sessions;
  readonly accounts: Accounts;
  readonly accountSessions: AccountSessions;
  readonly bans: Bans;
  readonly limits: Limits;
  readonly chat: Chat;
  readonly leaderboards: Leaderboards;
  readonly listUpdates: ListUpdates;
  readonly worldEvents: WorldEvents;
}

/** What every gateway is handed. */
export interface GatewayDeps extends LobbyServices {
  readonly addresses: ClientAddresses;
  readonly origins: Origins;
  readonly clock: Clock;
  readonly log: Log;
  /** In a cluster, where else an SDK client can resume. */
  otherGateways?(): string[];
  /** Under `tickwell dev`, a browser's new tab is another guest while the first one plays. */
  readonly tabsPlayApart?: boolean;
  readonly site?: SiteSignIn;
}
