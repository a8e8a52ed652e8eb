import { type Clock, every } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { LobbyServices } from '../gateway/deps.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import { Bans } from '../lobby/accounts/bans.js';
import { SignInLimits } from '../lobby/accounts/sign-in-limits.js';
import { WorldCommands } from '../lobby/admin/world-commands.js';
import { Chat } from '../lobby/chat.js';
import type { Games } from '../lobby/games.js';
import { makeListedWorlds } from '../lobby/lasting/listed-worlds.js';
import { Postman } from '../lobby/lasting/postman.js';
import { Transfers } from '../lobby/lasting/transfers.js';
import { WorldChooser } from '../lobby/lasting/world-chooser.js';
import { WorldFinder } from '../lobby/lasting/world-finder.js';
import { WorldQuota } from '../lobby/lasting/world-quota.js';
import { Leaderboards } from '../lobby/leaderboards.js';
import type { Limits } from '../lobby/limits/limits.js';
import type { Overload } from '../lobby/limits/overload.js';
import { ListUpdates } from '../lobby/list/list-updates.js';
import { Lobby } from '../lobby/lobby.js';
import { QueuePlaces } from '../lobby/matchmaking/queue-places.js';
import { Queueing } from '../lobby/matchmaking/queueing.js';
import { Parties } from '../lobby/parties.js';
import type { RequirePermit } from '../lobby/permissions.js';
import { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Session } from '../lobby/sessions/session.js';
import { Sessions } from '../lobby/sessions/sessions.js';
import type { LobbyBackend } from '../lobby/worlds/backend.js';
import { JoinLimits } from '../lobby/worlds/join-limits.js';
import type { Store } from '../store/store.js';
import type { Supervisor } from '../supervisor/supervisor.js';

const REREAD_SLEEPERS_MS = 60_000;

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
  readonly worldCommands: WorldCommands;
  /** Once the stored worlds are back: makes those that games list, and starts to deliver mail. */
  start(): Promise<void>;
  /** After a reload, which may have listed more worlds. */
  gamesChanged(): Promise<void>;
  /** From now on a closed connection frees no seat and no timer runs: the next server holds every seat. */
  stop(): void;
}

/** Builds all that gateways translate their wires onto. */
export function buildLobby(backend: LobbyBackend, deps: BuildLobbyDeps): BuiltLobby {
  const { worlds, worldEvents, listedSleepers, directory, queue, httpTickets, publish } = backend;
  const { games, accounts, limits, overload, requirePermit, store, clock, log } = deps;
  const everyone = new Set<Session>();
  const bans = new Bans();
  const signIns = new SignInLimits(limits);
  const accountSessions = new AccountSessions({ ...deps, directory, queue, everyone, signIns, bans, publish });
  const joinLimits = new JoinLimits(limits, overload, worlds);
  const quota = new WorldQuota(limits, store);
  const finder = new WorldFinder({ worlds, games, quota, store, clock });
  const transfers = new Transfers({ finder, store, clock, log });
  const sessions = new Sessions({ everyone, accountSessions, followTransfer: transfers.follow, clock, log });
  const chat = new Chat(clock, requirePermit);
  const parties: Parties = new Parties({
    accountSessions,
    chat,
    requirePermit,
    limits,
    store,
    clock,
    takeSeat: (...seat) => lobby.takeHeldSeat(...seat),
  });
  const queuePlaces = new QueuePlaces(store, clock);
  const shared = { ...deps, worlds, directory, finder, quota, joinLimits, parties };
  const lobby = new Lobby({ ...shared, transfers, chooser: new WorldChooser(shared) });
  const listUpdates = new ListUpdates(clock, backend.publicList);
  const leaderboards = new Leaderboards(store, (game) => games.require(game), deps.supervisor.pool);
  const postman = new Postman(shared);
  backend.onMail((world) => postman.notify(world));
  store.onNews = ({ mail, seats }) => {
    for (const world of mail) postman.notify(world);
    if (seats.size) accountSessions.tell({ type: 'seats', accounts: [...seats] });
  };
  // If the store fails, the next round tries again.
  const readSleepers = (): Promise<void> => listedSleepers.read().catch(() => {});
  let stopReading: (() => void) | undefined;
  return {
    services: {
      lobby,
      queueing: new Queueing({ ...shared, queuePlaces }),
      parties,
      games,
      sessions,
      accounts,
      accountSessions,
      bans,
      limits,
      worldEvents,
      chat,
      leaderboards,
      listUpdates,
    },
    worldCommands: new WorldCommands({ ...shared, leaderboards }),
    async start() {
      postman.start();
      stopReading = every(clock, REREAD_SLEEPERS_MS, () => void readSleepers());
      await readSleepers();
      await makeListedWorlds(shared);
    },
    gamesChanged: () => makeListedWorlds(shared),
    stop() {
      sessions.stop();
      listUpdates.stop();
      queue.stop();
      queuePlaces.stop();
      httpTickets.close();
      postman.stop();
      parties.stop();
      stopReading?.();
      directory.stopTimers();
    },
  };
}
