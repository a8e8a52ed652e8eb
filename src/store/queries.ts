import { accountReads, accountWrites } from './account-queries.js';
import { banReads, banWrites } from './ban-queries.js';
import { journalReads, journalWrites } from './journal-queries.js';
import { muteReads, muteWrites } from './mute-queries.js';
import { rankingReads } from './ranking-queries.js';
import { replayReads } from './replay-queries.js';
import type { Database } from './tables.js';
import { worldReads, worldWrites } from './world-queries.js';

export const reads = {
  ...accountReads,
  ...banReads,
  ...worldReads,
  ...journalReads,
  ...muteReads,
  ...rankingReads,
  ...replayReads,
};
export const writes = { ...accountWrites, ...banWrites, ...worldWrites, ...journalWrites, ...muteWrites };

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
}

/** The store worker's first message. */
export interface Opened {
  readonly error?: string;
  readonly warning?: string;
}
