import type { Payload } from '../../game/schema/values.js';
import type { Requests } from '../../host/protocol/messages.js';
import type { WorldRequest } from '../../supervisor/handles/local-world-handle.js';
import type { Failure, Match, QueueProgress, Resume, WorldInfo } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import type { TicketStatus } from '../matchmaking/http-tickets.js';
import type { Filter } from '../matchmaking/option-filter.js';
import type { Lineup, QueueRequest } from '../matchmaking/queue.js';
import type { WorldConfig } from '../seats/seating.js';
import type { Session, Ticket } from '../sessions/session.js';

export interface JoinParams {
  readonly spectate?: boolean;
  /** Only take back a seat that the account has, or that is kept for it. */
  readonly resume?: boolean;
  /** Leave the seat to another client that is in it. */
  readonly yields?: boolean;
  /** Leave behind the party that the account leads. */
  readonly alone?: boolean;
  /** Refuse a world of any other game. */
  readonly game?: string;
  /** Passed to the game's `admit`. */
  readonly request?: unknown;
}

export interface PlayParams {
  readonly key?: string;
  readonly options?: object;
  readonly filter?: Filter;
  /** Start a private world, whatever others there are. */
  readonly private?: boolean;
  readonly alone?: boolean;
  readonly resume?: Resume;
  readonly request?: unknown;
}

/** What quick play looks for. In a cluster it crosses the bus. */
export interface QuickPlay extends Pick<PlayParams, 'options' | 'filter' | 'private'> {
  /** How many seats are needed, if more than one. */
  readonly size?: number;
  /** Why no world may be started, if none may. */
  readonly cannotStart?: Failure;
}

/** One world, wherever it runs. */
export interface WorldEntry {
  readonly config: Pick<WorldConfig, 'kind' | 'owner' | 'invite' | 'key' | 'maker'>;
  readonly game: string;
  /** The node of a cluster that runs it. */
  readonly node?: string;
  /** While its host takes no new players, why. In a cluster its owner refuses them, and this is absent. */
  readonly overload?: string;
  readonly isPaused: boolean;
  readonly isLasting: boolean;
  /** Only for a world that has started. */
  describe(): WorldInfo;
  seats(account: number): boolean;
  /** Whether the account has a seat, or one is kept for it. */
  knows(account: number): boolean;
  /** Whether the account's seat is held, with no session in it. */
  holds(account: number): boolean;
  enter(session: Session, person: Person, params: JoinParams): Promise<void>;
  /** Gives seats to all of a party, or to none. */
  seatParty(people: readonly Person[], request: unknown): Promise<void>;
  /** Settles when what this says of its seats is up to date. */
  refresh(): Promise<void>;
  kill(reason?: string): Promise<void>;
  /** Fails if the world is not paused, or pauses again at once. */
  resume(): Promise<void>;
  ask<Type extends WorldRequest>(type: Type, request: Omit<Requests[Type][0], 'world'>): Promise<Requests[Type][1]>;
}

/** The worlds that a lobby's sessions can reach: those of this server, or those of a whole cluster. It checks no rights. */
export interface Worlds {
  /** While no host has room for a new world, why. */
  readonly overload: string | undefined;
  /** Those that have started and are not on their way out, private ones too, by id. With `among`, only those with these ids. */
  all(among?: readonly number[]): WorldEntry[];
  /** By id, or by an invite code in lower case. */
  find(world: number | string): Promise<WorldEntry | undefined>;
  /** Those of `all` that know the account. */
  knowing(account: number): WorldEntry[];
  /** How many worlds an account owns, or all accounts do. Both counts have those that are still starting. */
  countOwned(owner?: number): number;
  countPrivate(owner: number): number;
  /** The oldest private world, of this owner or of any, that nobody is in and that keeps its owner no seat. */
  oldestDeserted(owner?: number): WorldEntry | undefined;
  run(owner: number | undefined, facts: GameFacts, options: Payload): Promise<WorldEntry>;
  /** Wakes a world if it sleeps, and fails if it then cannot run. `find` says whether it is awake. */
  wake(id: number, game: string): Promise<void>;
  /** Tells the node that has a world of its mail, and returns whether another has. */
  tellOfMail(id: number): boolean;
  /** Changes an account's saved data where a world has it, and otherwise in the store. */
  changeSaved(facts: GameFacts, account: number, changes: Payload): Promise<void>;
  /** Runs a world again that a fault has ended. It fails as `resume` does. */
  bringBack(id: number): Promise<void>;
  /** Chooses a world that is not among the `tried` invites, or starts one, and runs `enter` while it has room. */
  play(
    account: number,
    facts: GameFacts,
    params: QuickPlay,
    tried: readonly string[],
    enter: (entry: WorldEntry, isNew: boolean) => Promise<void>,
  ): Promise<void>;
  /** Chooses like `play`, and keeps a seat for the account in place of any kept before. */
  keepSeat(account: number, facts: GameFacts, params: QuickPlay): Promise<Match>;
  /** Starts a world that keeps seats for these accounts. */
  startMatch(facts: GameFacts, options: Payload, lineup: Lineup): Promise<Match>;
  enqueue(request: QueueRequest, onProgress: (progress: QueueProgress) => void): Ticket | Promise<Ticket>;
  /** The queue for those who have no connection, and ask after their place. */
  readonly httpTickets: {
    add(request: QueueRequest): TicketStatus | Promise<TicketStatus>;
    poll(account: number): TicketStatus | Promise<TicketStatus>;
    remove(account: number): unknown;
  };
}
