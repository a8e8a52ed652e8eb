import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import type { Lobby } from '../lobby/lobby.js';
import type { Origins } from './http/origins.js';
import type { SiteSignIn } from './http/site-sign-in.js';
import type { ClientAddresses } from './network/client-address.js';

/** What every gateway is handed. */
export interface GatewayDeps {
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
