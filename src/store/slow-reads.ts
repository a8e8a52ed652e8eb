import { messageOf } from '../base/errors.js';
import { StoreUnavailable } from './errors.js';
import type { QueryName } from './queries/queries.js';

/** The reads whose work grows with what is stored. The others fetch a few rows by key. */
const SLOW_READS: ReadonlySet<QueryName> = new Set([
  'accountsAfter',
  'bans',
  'dormantWorlds',
  'failure',
  'failures',
  'history',
  'livingWorlds',
  'playerNames',
  'ranks',
  'recordedWorld',
  'recordedWorlds',
  'savedRecords',
  'sleeperCount',
  'snapshotsOf',
  'stretch',
  'tail',
  'worlds',
]);

export const IDLE_MS = 30_000;

/** A store that only reads, on a thread of its own. */
export interface Reader {
  query(name: QueryName, ...args: unknown[]): Promise<unknown>;
  close(): Promise<void>;
}

/**
 * Runs slow reads on a second thread, since SQLite's calls block theirs, and so does parsing much from PostgreSQL. A
 * thread costs memory, so it starts with the first such read and ends when none has come for a while.
 */
export class SlowReads {
  /** Every server reads this once as it starts, before it has a journal to hold up. */
  private readonly readAtStart = new Set<QueryName>(['bans']);
  private readonly running = new Set<Promise<unknown>>();
  private reader: Promise<Reader> | undefined;
  private ending: Promise<unknown> | undefined;
  private idle: NodeJS.Timeout | undefined;

  /** `caughtUp` settles when the writes that were asked so far are committed. */
  constructor(
    private readonly open: () => Promise<Reader>,
    private readonly caughtUp: () => Promise<unknown>,
  ) {}

  takes(name: QueryName): boolean {
    return SLOW_READS.has(name) && !this.readAtStart.delete(name);
  }

  run(name: QueryName, args: unknown[]): Promise<unknown> {
    clearTimeout(this.idle);
    this.reader ??= this.open().catch((error) => {
      this.reader = undefined;
      // The database is open already, so what is short is memory or descriptors, and a later try may work.
      throw new StoreUnavailable(`the thread for slow reads cannot start: ${messageOf(error)}`);
    });
    const result = Promise.all([this.reader, this.caughtUp()]).then(([reader]) => reader.query(name, ...args));
    const finish = (): void => {
      this.running.delete(result);
      if (!this.running.size) this.idle = setTimeout(() => this.endReader(), IDLE_MS).unref();
    };
    this.running.add(result);
    result.then(finish, finish);
    return result;
  }

  private endReader(): void {
    this.ending = Promise.allSettled([this.ending, this.reader?.then((reader) => reader.close())]).then(() => {});
    this.reader = undefined;
  }

  /** Finishes the reads that were asked first. */
  async close(): Promise<void> {
    await Promise.allSettled(this.running);
    clearTimeout(this.idle);
    this.endReader();
    await this.ending;
  }
}
