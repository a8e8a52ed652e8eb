import { messageOf } from '../../base/errors.js';
import type { FailedTransfer, Sender } from '../../game/api/mail.js';
import type { Listing } from '../../game/api/world.js';
import type { Payload } from '../../game/schema/values.js';
import type { Effect } from '../../world/engine/effect.js';
import type { AdapterData, GameFacts } from '../../world/engine/loaded-game.js';
import type { Person, PlayerName } from '../../world/engine/step.js';
import type { Origin, WorldIdentity } from '../../world/engine/world-state.js';
import { type Ending, isFault, type JournalRecord, type StoredWorld } from '../../world/journal/records.js';
import type { EventsRequest, Outline, Recording, WindowRequest } from '../../world/journal/replay-frames.js';
import type { GameFailure, Pause } from './failures.js';

/** A world that a host has begun to run. */
export interface Running {
  readonly bundle: string;
  readonly options: Payload;
  readonly listing: Listing;
  /** The people among the players. The others are counted in `bots`. */
  readonly players: readonly (Person & { readonly player: number; readonly connected: boolean })[];
  readonly bots: number;
  /** The level as clients are sent it, if the game has one. */
  readonly levelMessage: Uint8Array | undefined;
  /** What went wrong on the way, though the world runs. */
  readonly warnings: readonly string[];
  readonly pause: Pause | undefined;
  readonly awaitsPlayers: boolean;
}

/** Where a world's journal goes. A world that is not kept has none. */
export interface StoredAs {
  readonly id?: number;
  /** In a cluster: the fencing number under which this node owns the world. */
  readonly fence?: number;
}

/** Someone who asks for a seat, with their account's stored record. */
export interface Joining {
  readonly person: Person;
  readonly profile: Payload;
  readonly saved: Payload | undefined;
}

/** A stored letter on its way into a world. */
export interface Delivery {
  readonly id: number;
  readonly data: Uint8Array;
  /** Why it has come back, if it is the world's own. */
  readonly reason: string | null;
  /** The lobby has turned it down already. */
  readonly refusal?: string;
  /** For a request for seats: each traveller's stored record. */
  readonly saved?: readonly (Payload | undefined)[];
}

/** What can be asked of a host: what each request takes, and what it answers. `world` is a key, not a world's id. */
export interface Requests {
  load: [{ bundle: string; path: string }, GameFacts];
  /** Runs `outside.load`, and answers with the level in its stored form. */
  level: [{ bundle: string; options: Payload }, Uint8Array];
  /** The same for a world that has been stored, with the options of this snapshot. */
  levelFor: [{ bundle: string; record: JournalRecord }, Uint8Array];
  start: [
    { world: number; bundle: string; level: Uint8Array; kept: boolean; epoch?: number } & Pick<
      Origin,
      'options' | 'identity' | 'teams'
    > &
      StoredAs,
    Running,
  ];
  /**
   * Resumes a world with the code that wrote it, and then moves it to `bundle`. With `goesBack`, that is the code which
   * it had before. It stays in its `pause` unless its code changes.
   */
  restore: [
    {
      world: number;
      bundle: string;
      epoch: number;
      nextSeq: number;
      stored: StoredWorld;
      kept: boolean;
      pause?: Pause;
      goesBack?: boolean;
      identity?: WorldIdentity;
      /** A level to move to. */
      nextLevel?: Uint8Array;
      /** The world's time stands still until `stopAwaiting`. */
      awaitsPlayers?: boolean;
    } & StoredAs,
    Running,
  ];
  /** Runs a copy of a world on this code for a moment, and throws it away. It is refused if the upgrade fails. */
  tryUpgrade: [{ bundle: string; stored: StoredWorld; nextLevel?: Uint8Array }, GameFailure[]];
  /** The same for a new world, with the options and the level of `like`, or else the default options. */
  tryStart: [{ bundle: string; like: StoredWorld | undefined }, GameFailure[]];
  /** Reads accounts' stored records. It is refused at the first that does not fit. */
  checkSaved: [{ bundle: string; records: readonly { account: number; data: Uint8Array }[] }, null];
  /** A stored record as this code's `upgradeSaved` leaves it. */
  readSaved: [{ bundle: string; stored: Payload }, Payload];
  /** A stored record with some fields changed. It is refused if they do not fit. */
  mergeSaved: [{ bundle: string; stored: Payload | undefined; changes: Payload }, Payload];
  /** Unseats each of these accounts that has played elsewhere, or whose stored record is not the world's copy. */
  dropStale: [
    { world: number; accounts: readonly { account: number; stored: Payload | undefined; isElsewhere: boolean }[] },
    null,
  ];
  /** The keys of the worlds that have at least this many rows and timers. */
  worldsWithAtLeast: [{ entries: number }, number[]];
  /** A snapshot of a world that plays on. */
  copy: [{ world: number }, StoredWorld];
  /**
   * Stops a world, with all of it in the journal, so that another host can take it. With `checkpoint`, the
   * journal ends in a snapshot, which any later Node or engine can resume. With `early`, the answer does not wait for
   * a commit that nothing depends on. The world must then not come back to this host, which the store has yet to answer.
   */
  release: [{ world: number; checkpoint?: boolean; early?: boolean }, StoredWorld];
  /** Like `release`, for a world with nobody connected. It is refused if the world has work to finish, or soon will have. */
  sleep: [{ world: number; withinMs: number }, { stored: StoredWorld; wakeAt: number | undefined }];
  /** Answers once all that the world has done in this epoch is stored. */
  flush: [{ world: number; epoch: number }, null];
  /** Answers, once that is stored, with why each letter went back, if it did. It stops early at a pause or an end. */
  deliver: [{ world: number; epoch: number; letters: readonly Delivery[] }, (string | null)[]];
  /**
   * Seats all of a group or none, and answers with their players. With `letter`, that is taken in the same commit. In a
   * later epoch than the letter's nothing is done, and the answer has those who are seated already.
   */
  arrive: [
    {
      world: number;
      group: readonly Joining[];
      letter?: { id: number; epoch: number; from?: Sender; failure?: Omit<FailedTransfer, 'players'> };
    },
    (number | undefined)[],
  ];
  /** Is refused as `arrive` would be, and changes nothing. */
  rehearseArrival: [{ world: number; group: readonly Joining[] }, null];
  /** Gives a kept seat its account's saved data again. */
  lendSaved: [{ world: number; player: number; stored: Payload | undefined }, null];
  /** Has a kept seat's player go away and give up their saved data. Answers whether that is stored. */
  giveUpSaved: [{ world: number; player: number }, boolean];
  /** Changes an account's saved data, and answers whether this world had it. */
  changeSaved: [{ world: number; account: number; changes: Payload }, boolean];
  /** The world's time at a snapshot. */
  timeOf: [{ record: JournalRecord }, number];
  /** Runs a snapshot and its steps to their end. */
  outline: [Recording, Outline];
  /** The players' names in a snapshot and its steps. */
  namesIn: [{ records: readonly JournalRecord[] }, PlayerName[]];
  /** The last `ReplayEvent`s of a snapshot's steps, each as JSON. */
  events: [EventsRequest, string[]];
  /** A `ReplayWindow` as JSON. */
  window: [WindowRequest, string];
  admit: [{ world: number; person: Person; request: unknown; saved?: Payload }, Payload];
  join: [{ world: number } & Joining, number];
  /** Is refused as `join` would be, and changes nothing. */
  rehearseJoin: [Requests['join'][0], null];
  /** The account's stored record as it would be if its player left now. It changes nothing. */
  rehearseLeave: [{ world: number; account: number }, Payload | null];
  /** Answers whether the leave is stored. The player has gone either way. */
  leave: [{ world: number; player: number }, boolean];
  /** An `Inspection` without its schema, as JSON. */
  inspect: [{ world: number; offset: number }, string];
  send: [{ world: number; name: string; payload: unknown }, null];
}

export type Request = { [Type in keyof Requests]: { type: Type; asked: number } & Requests[Type][0] }[keyof Requests];

export type WorldCommand = {
  readonly world: number;
} /** With `isGone`, the player has no session any more, and is not just silent. */ & (
  | { readonly type: 'presence'; readonly player: number; readonly connected: boolean; readonly isGone?: boolean }
  | { readonly type: 'party'; readonly player: number; readonly party: number | undefined }
  | { readonly type: 'rename'; readonly player: number; readonly name: string; readonly guest: boolean }
  /** A socket worker names the epoch, since it hears of a new one later than the host does. */
  | { readonly type: 'watch' | 'unwatch'; readonly viewer: number; readonly epoch?: number }
  /** Opens a channel to the adapter at `path`, or else to the text mode. `link` is the channel's id, here and below. */
  | { readonly type: 'open'; readonly link: number; readonly viewer: number; readonly path: string | undefined }
  | { readonly type: 'data'; readonly link: number; readonly data: AdapterData }
  | { readonly type: 'close'; readonly link: number }
  | { readonly type: 'stopAwaiting' }
  | { readonly type: 'stop'; readonly ending: Ending }
  /** Another node has the world, so nothing more of it is stored or shown. */
  | { readonly type: 'discard' }
  /** An input from before a crash, to be tried again whatever its epoch. */
  | { readonly type: 'retry'; readonly player: number; readonly input: Uint8Array }
);

export type Command =
  | Request
  | WorldCommand
  /** For each input: its world, its player, and the client's message. */
  | { readonly type: 'inputs'; readonly packed: Uint8Array }
  /** In a cluster, worlds tick only for this long from now. The server may freeze, so the host keeps the time. */
  | { readonly type: 'lease'; readonly ms: number }
  /** The store is to take this host's next write only after so many of another host's. */
  | { readonly type: 'writeAfter'; readonly host: number; readonly count: number };

export interface CommandBatch {
  readonly number: number;
  readonly commands: readonly Command[];
  /** Whether the sender will have no more inputs for the host's next tick. */
  readonly isLastCall?: boolean;
}

/** Why a request was turned down. */
export interface Refusal {
  /** `closed` is for a world's seats, `finished` for a world that its game ended as it started, and `stale` for an earlier epoch. */
  readonly cause: 'rejected' | 'closed' | 'finished' | 'invalid' | 'gone' | 'stale' | 'stopping' | 'storage' | 'error';
  readonly message: string;
  readonly detail?: string;
}

export type WorldReport = { readonly world: number } & (
  | { readonly type: 'kicked'; readonly player: number; readonly reason: string }
  | { readonly type: 'transferred'; readonly player: number }
  | { readonly type: 'listing'; readonly listing: Listing }
  /** The store has taken a record or, with a `failure`, has not. */
  | { readonly type: 'durable'; readonly failure: string | undefined }
  | { readonly type: 'bots'; readonly count: number }
  | { readonly type: 'failed'; readonly failures: readonly GameFailure[] }
  | { readonly type: 'paused'; readonly pause: Pause }
  /** With `unstored`, the store failed, and has taken neither the ending nor these. */
  | { readonly type: 'ended'; readonly ending: Ending; readonly unstored?: readonly Effect[] }
  | { readonly type: 'output'; readonly link: number; readonly data: AdapterData }
  /** For the path's channels up to `newestLink`. Later ones were not yet open, and have not had their first message. */
  | { readonly type: 'broadcast'; readonly path: string; readonly newestLink: number; readonly data: AdapterData }
  /** For the log. With `stack`, it tells of an exception. */
  | { readonly type: 'note'; readonly link: number; readonly message: string; readonly stack?: string }
  /** Nothing more comes for the channel. With `fault`, the adapter threw. */
  | { readonly type: 'closed'; readonly link: number; readonly fault?: string }
);

export type Report =
  | WorldReport
  | { readonly type: 'answer'; readonly asked: number; readonly value: unknown }
  | { readonly type: 'refusal'; readonly asked: number; readonly refusal: Refusal }
  /** For each frame: its world, and its bytes. */
  | { readonly type: 'frames'; readonly packed: Uint8Array };

export interface ReportBatch {
  /** The newest batch of commands that the host has handled. */
  readonly handled: number;
  readonly reports: readonly Report[];
  /** By the host's clock: the present, and the next tick of any world that answers in its ticks, or `Infinity`. */
  readonly sentAt: number;
  readonly nextTick: number;
  readonly status?: HostStatus;
}

/** What a host tells the server with any batch that holds more than frames. */
export interface HostStatus {
  /** Where socket workers reach it. */
  readonly port: number | undefined;
  /** How many batches it has sent to each socket worker, and how many writes to the store. */
  readonly sentToWorkers: ReadonlyMap<number, number>;
  readonly writes: number;
  readonly load?: HostLoad;
}

/** Thrown to turn a request down, on either side of the pipe. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

export function orRefuse(context: string, check: () => Payload): Payload {
  try {
    return check();
  } catch (error) {
    throw new Refused({ cause: 'rejected', message: context + messageOf(error) });
  }
}

export const WORLD_GONE: Refusal = { cause: 'gone', message: 'The world has ended' };
export const STALE: Refusal = { cause: 'stale', message: 'The world has been restarted meanwhile' };
export const SEATS_CLOSED: Refusal = { cause: 'closed', message: 'Seats are closed' };
export const NOT_STORED: Refusal = { cause: 'storage', message: 'The server cannot write to its disk' };

/** What someone is told who asks to enter a world that has ended. */
export function refusalAfter({ cause, reason }: Ending): Refused {
  return new Refused({ cause: isFault(cause) ? 'error' : 'rejected', message: reason });
}

/** How often a host says how loaded it is. */
export const LOAD_REPORT_MS = 1000;

/** How a host has fared since it last said. */
export interface HostLoad {
  /** The share of the time in which it was not waiting for work, from 0 to 1. */
  readonly busy: number;
  /** How long after they were due its ticks began, on average. */
  readonly lateMs: number;
  /** How long each tick took, of all the worlds in one phase: their rules, frames and journals. */
  readonly ticksMs: readonly number[];
  readonly commits: CommitLoad;
}

export interface CommitLoad {
  /** How long each write took to be answered, and how long the oldest that is not has waited. */
  readonly timesMs: readonly number[];
  readonly waitMs: number;
  /** Whether the last answer was an error. Absent if none has come. */
  readonly hasFailed: boolean | undefined;
}
