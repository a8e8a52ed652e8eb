import type { Accounts } from '../lobby/accounts.js';
import type { Lobby } from '../lobby/lobby.js';
import type { Clock } from '../wire/clock.js';
import type { Log } from '../wire/log.js';
import type { ClientAddresses } from './client-address.js';
import type { Origins } from './origins.js';
import type { SiteSignIn } from './site-sign-in.js';

/** What every gateway is handed. */
export interface GatewayParts {
  readonly lobby: Lobby;
  readonly accounts: Accounts;
  readonly addresses: ClientAddresses;
  readonly origins: Origins;
  readonly clock: Clock;
  readonly log: Log;
  /** In a cluster, where else an SDK client can resume. */
  otherGateways?(): string[];
  readonly site?: SiteSignIn;
}
