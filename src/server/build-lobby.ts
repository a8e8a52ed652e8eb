import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { LobbyServices } from '../gateway/deps.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import { Bans } from '../lobby/accounts/bans.js';
import { SignInLimits } from '../lobby/accounts/sign-in-limits.js';
import { Chat } from '../lobby/chat.js';
import type { Games } from '../lobby/games.js';
import { Leaderboards } from '../lobby/leaderboards.js';
import type { Limits } from '../lobby/limits/limits.js';
import type { Overload } from '../lobby/limits/overload.js';
import { ListUpdates } from '../lobby/list/list-updates.js';
import { Lobby } from '../lobby/lobby.js';
import { QueuePlaces } from '../lobby/matchmaking/queue-places.js';
import type { RequirePermit } from '../lobby/permissions.js';
import { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Session } from '../lobby/sessions/session.js';
import { Sessions } from '../lobby/sessions/sessions.js';
import type { LobbyBackend } from '../lobby/worlds/backend.js';
import { JoinLimits } from '../lobby/worlds/join-limits.js';
import type { Store } from '../store/store.js';
import type { Supervisor } from '../supervisor/supervisor.js';

interface BuildLobbyDeps {
  readonly games: Games;
  readonly accounts: Accounts;
  readonly limits: Limits;
  readonly overload: Overload;
  readonly requirePermit: RequirePermit;
  readonly openKill: boolean;
  readonly supervisor: Pick<Supervisor, 'pool'>;
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
}

export interface BuiltLobby {
  readonly services: LobbyServices;
  /** From now on a closed connection frees no seat and no timer runs: the next server holds every seat. */
  stop(): void;
}

/** Builds all that gateways translate their wires onto. */
export function buildLobby(backend: LobbyBackend, deps: BuildLobbyDeps): BuiltLobby {
  const { worlds, worldEvents, directory, queue, httpTickets, publish } = backend;
  const { games, accounts, limits, overload, requirePermit, store, clock, log } = deps;
  const everyone = new Set<Session>();
  const bans = new Bans();
  const signIns = new SignInLimits(limits);
  const accountSessions = new AccountSessions({ ...deps, directory, queue, everyone, signIns, bans, publish });
  const sessions = new Sessions({ everyone, accountSessions, clock, log });
  const queuePlaces = new QueuePlaces(store, clock);
  const joinLimits = new JoinLimits(limits, overload, worlds);
  const lobby = new Lobby({ ...deps, worlds, directory, joinLimits, queuePlaces });
  const listUpdates = new ListUpdates(clock, backend.publicList);
  return {
    services: {
      lobby,
      games,
      sessions,
      accounts,
      accountSessions,
      bans,
      limits,
      worldEvents,
      chat: new Chat(clock, requirePermit),
      leaderboards: new Leaderboards(store, (game) => games.require(game), deps.supervisor.pool),
      listUpdates,
    },
    stop() {
      sessions.stop();
      listUpdates.stop();
      queue.stop();
      queuePlaces.stop();
      httpTickets.close();
      for (const seating of directory.all()) seating.stopTimers();
    },
  };
}
