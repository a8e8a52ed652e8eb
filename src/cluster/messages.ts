import type { Payload } from '../game/schema/values.js';
import type { Refusal, WorldCommand, WorldReport } from '../host/protocol/messages.js';
import type { TicketStatus } from '../lobby/matchmaking/http-tickets.js';
import type { QueueRequest } from '../lobby/matchmaking/queue.js';
import type { Instance, Seat } from '../lobby/sessions/session.js';
import type { JoinParams, QuickPlay, WorldEntry } from '../lobby/worlds/worlds.js';
import type { WorldRequest } from '../supervisor/handles/local-world-handle.js';
import type { ChatMessage, Failure, Match, QueueProgress, WorldInfo } from '../wire/messages/lobby.js';
import type { AdapterData, GameFacts } from '../world/engine/loaded-game.js';
import type { Person } from '../world/engine/step.js';
import type { Ending, StoredWorld } from '../world/journal/records.js';

// What nodes say to each other. In a rolling restart two releases meet, so a message may gain fields at its end, and
// never loses or changes one: the keys here are fixed, whatever the code calls their values. A node ignores a note
// that it does not know.

/** Every message about a world starts with its id and the fencing number of its owner. */
type About<Rest extends unknown[] = []> = [world: number, fence: number, ...Rest];

/** A world as its owner shows it to every node. */
export interface Summary {
  readonly terms: WorldEntry['config'];
  readonly text: GameFacts['text'];
  readonly info: WorldInfo;
  readonly closing: boolean;
  /** Whether its host process takes no new players. */
  readonly overloaded?: boolean;
  readonly lasting?: boolean;
  /** Whether it slept before it came to this owner. */
  readonly woken?: boolean;
  /** The name of its saved data, if that is not its game's. */
  readonly savedAs?: string;
}

export type ListedSeat = 'seated' | 'expected';

/** A world that has begun an epoch, as a gateway needs it. */
export interface Epoch {
  readonly epoch: number;
  readonly bundle: string;
  /** Left out if the gateway has had them. */
  readonly facts: GameFacts | undefined;
  readonly options: Payload;
  readonly levelMessage: Uint8Array | undefined;
  readonly paused?: string;
  readonly awaitsPlayers?: boolean;
}

/** A session that wants a seat. Its keys cross the bus, where nodes of two releases may meet. */
export interface SeatClaim {
  /** The gateway's number for its attachment to the world. */
  readonly visit: number;
  /** The gateway's number for this session's seat request. */
  readonly stay: number;
  readonly person: Person;
  readonly wishes: JoinParams;
  readonly instance?: Instance;
  readonly isAdmin: boolean;
  /** The session has a seat in another world. */
  readonly isSeatedElsewhere: boolean;
  /** It had this seat before the world moved or the stream to its owner broke, and yields to whoever has taken it since. */
  readonly isBack: boolean;
}

export interface NewWorld {
  readonly terms: WorldEntry['config'];
  readonly game: string;
  readonly options: Payload;
  readonly expected: readonly number[];
  readonly teams?: ReadonlyMap<number, number>;
}

export type RemoteError = Failure & { readonly refusal?: Refusal };

/** Messages that are not answered. */
export interface Notes {
  // From an owner to every node. Without `whole`, `accounts` has only the changes.
  listed: About<
    [summary: Summary, accounts: [account: number, state: ListedSeat | undefined, isHeld?: boolean][], whole: boolean]
  >;
  /** Without an ending, the world has moved on. One that has gone to sleep has an ending too, for nodes that know no sleep. */
  unlisted: About<[ending: Ending | undefined, isAsleep?: boolean]>;
  // From an owner to a gateway.
  running: About<[attachment: number, epoch: Epoch]>;
  seated: About<[seatRequest: number, role: Seat['role'], player: number | undefined]>;
  unseated: About<[seatRequest: number, why: Failure]>;
  paused: About<[reason: string]>;
  stoppedAwaiting: About;
  /** Cut for this gateway's viewers. Inputs that reach the owner within `lastCallMs` make the world's next tick. */
  frame: About<[frame: Uint8Array, lastCallMs?: number]>;
  output: About<[channels: number[], data: AdapterData]>;
  reported: About<[report: WorldReport]>;
  chat: About<[message: ChatMessage]>;
  dropped: About<[player: number, input: Uint8Array, reason: string]>;
  /** The world did not take what a text mode's or an adapter's client sent. */
  refused: About<[channel: number, reason: string]>;
  // From a gateway to an owner.
  input: About<[player: number, input: Uint8Array]>;
  command: About<[command: WorldCommand]>;
  hold: About<[seatRequest: number, ms: number]>;
  stopExpecting: About<[account: number]>;

  /** From any node to an owner: the world has mail. */
  mail: About;
  // Between a gateway and the matchmaker.
  queued: [ticket: number, progress: QueueProgress];
  matched: [ticket: number, outcome: Match | Failure];
  unqueue: [ticket: number];
  /** The database has news, which should not wait for the next renewal. */
  look: [];
  notice: [broadcast: unknown];
}

/** What each question takes, and what it answers. */
export interface Questions {
  // To an owner.
  start: [[world: NewWorld], number];
  enter: [About<[arrival: SeatClaim]>, void];
  /** Answers whether the leave is stored. A kept seat goes only `forGood`. */
  leave: [About<[seatRequest: number, account: number, player: number | undefined, forGood?: boolean]>, boolean];
  seatParty: [About<[people: readonly Person[], request: unknown]>, void];
  /** Like any answer, this one comes behind all changes to the list so far. */
  refresh: [About, void];
  expect: [About<[account: number]>, void];
  say: [About<[message: ChatMessage]>, void];
  kill: [About<[reason?: string]>, void];
  resume: [About<[isRevived: boolean]>, void];
  request: [About<[type: WorldRequest, request: object]>, unknown];
  /** Has the world give up an account's saved data. */
  release: [About<[account: number, isArriving?: boolean]>, void];
  /** Answers false if the holder of the data has changed since this `turn`. */
  changeSaved: [About<[game: string, account: number, changes: Payload, turn: number]>, boolean];
  // To a gateway.
  leaveEarlier: [About<[seatRequest: number]>, void];
  /** The world is about to move. Once this is answered, the gateway sends it nothing more. */
  pause: [About, void];
  // To the node that a world moves to.
  wake: [[world: number], void];
  prepare: [[bundles: string[]], void];
  /** `stored` saves reading the journal, with which it agrees. */
  take: [About<[expected: number[], stored: StoredWorld | undefined]>, void];
  // To the matchmaker.
  seat: [
    [account: number, game: string, params: QuickPlay, tried: readonly string[], isOnly: boolean],
    { world: number; isNew: boolean },
  ];
  enqueue: [[ticket: number, request: QueueRequest], QueueProgress];
  addPolled: [[request: QueueRequest], TicketStatus];
  poll: [[account: number], TicketStatus];
  removePolled: [[account: number], void];
  // To any node.
  ping: [[], void];
  /** Runs one of the services that the server has given every node. */
  service: [[name: string, request: unknown], unknown];
}

/** The notes and questions that are about one world. */
export type WorldNote = { [Type in keyof Notes]: Notes[Type] extends About<unknown[]> ? Type : never }[keyof Notes];
export type WorldQuestion = {
  [Type in keyof Questions]: Questions[Type][0] extends About<unknown[]> ? Type : never;
}[keyof Questions];
export type AfterFence<Message> = Message extends About<infer Rest> ? Rest : never;
