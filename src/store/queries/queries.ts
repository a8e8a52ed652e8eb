import { logWrites } from '../journal/log.js';
import { playerNameReads, playerNameWrites } from '../journal/player-names.js';
import { journalReads, journalWrites } from '../journal/queries.js';
import { mailReads, mailWrites } from '../mail/letters.js';
import { bandWrites } from '../ranks/bands.js';
import type { Database } from '../tables.js';
import { accountReads, accountWrites } from './accounts.js';
import { banReads, banWrites } from './bans.js';
import { clusterReads, clusterWrites, leaseWrites, ownershipWrites } from './cluster.js';
import { failureReads, failureWrites } from './failures.js';
import { keptSeatReads } from './kept-seats.js';
import { muteReads, muteWrites } from './mutes.js';
import { partyReads, partyWrites } from './parties.js';
import { pruneWrites } from './prune.js';
import { queuePlaceWrites } from './queue-places.js';
import { rankingReads } from './rankings.js';
import { replayReads } from './replays.js';
import { sleeperReads, sleeperWrites } from './sleepers.js';
import { worldReads, worldWrites } from './worlds.js';

export const reads = {
  ...accountReads,
  ...banReads,
  ...clusterReads,
  ...failureReads,
  ...worldReads,
  ...journalReads,
  ...keptSeatReads,
  ...mailReads,
  ...partyReads,
  ...sleeperReads,
  ...muteReads,
  ...playerNameReads,
  ...rankingReads,
  ...replayReads,
  /** Like any read about worlds, it is answered after the writes that were asked before it. */
  async caughtUp(_db: Database): Promise<void> {},
};
export const writes = {
  ...accountWrites,
  ...banWrites,
  ...bandWrites,
  ...logWrites,
  ...clusterWrites,
  ...failureWrites,
  ...leaseWrites,
  ...ownershipWrites,
  ...worldWrites,
  ...journalWrites,
  ...mailWrites,
  ...partyWrites,
  ...sleeperWrites,
  ...muteWrites,
  ...playerNameWrites,
  ...pruneWrites,
  ...queuePlaceWrites,
};

export type Queries = typeof reads & typeof writes;
export type QueryName = keyof Queries;
export type ArgumentsOf<Name extends QueryName> = Queries[Name] extends (db: Database, ...rest: infer Rest) => unknown
  ? Rest
  : never;

export interface Query {
  readonly id: number;
  readonly name: QueryName;
  readonly args: unknown[];
}

export interface QueryResult {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: string;
  readonly unavailable?: boolean;
}

/** All but `readonly` concern PostgreSQL alone. Without any, the store is a lone server's, and refuses a second. */
export interface OpenOptions {
  /** Neither migrates nor locks the database. */
  readonly readonly?: boolean;
  /** With `readonly`: another thread has opened the database, so this one connects only for its first query. */
  readonly checked?: boolean;
  /** For a node of a cluster: it runs beside other nodes, but not beside a lone server. */
  readonly shared?: boolean;
  /** For a command that writes, beside a cluster or no server. A lone one that was only cut off can go on afterwards. */
  readonly command?: boolean;
  /** The time limit of a connect and of a statement, and how long queries wait for a lost connection. */
  readonly timeoutMs?: number;
}

/** The store worker's first message. */
export interface Opened {
  readonly error?: string;
  readonly warning?: string;
}
