import { StoreUnavailable } from './errors.js';
import { JournalEnds } from './journal/ends.js';
import { checkFences } from './journal/fencing.js';
import type { Append } from './journal/queries.js';
import { type News, newsIn } from './news.js';
import { type Query, type QueryResult, reads, writes } from './queries/queries.js';
import type { Database } from './tables.js';

const queries = { ...reads, ...writes } as Record<string, (db: Database, ...args: unknown[]) => Promise<unknown>>;

export type Work<Result> = (db: Database) => Promise<Result>;

/** One connection. It may run a piece of work again after a failure, but commits it only once. */
export interface Runner {
  read<Result>(work: Work<Result>): Promise<Result>;
  /** Runs it in a transaction. */
  write<Result>(work: Work<Result>): Promise<Result>;
}

export const runnerOn = (db: Database): Runner => ({
  read: (work) => work(db),
  write: (work) => db.transaction().execute(work),
});

/** Runs queries in groups. The writes of a group share one commit, and its reads come after them. */
export class GroupCommit {
  /** Worlds with a record missing, and the epoch that it was of. Their later steps would be of no use. */
  private readonly broken = new Map<number, number>();
  private readonly ends = new JournalEnds();
  /** Fails the rest of a group at once, since each of its queries would wait as long again. */
  private outage: StoreUnavailable | undefined;

  constructor(
    private readonly runner: Runner,
    private readonly tell: (news: News) => void = () => {},
  ) {}

  async run(group: readonly Query[]): Promise<QueryResult[]> {
    this.outage = undefined;
    const results = await this.commit(group.filter(({ name }) => name in writes));
    for (const { id, name, args } of group.filter(({ name }) => name in reads)) {
      try {
        if (this.outage) throw this.outage;
        results.push({ id, value: await this.runner.read((db) => queries[name](db, ...args)) });
      } catch (error) {
        results.push(this.failure(id, error as Error));
      }
    }
    return results;
  }

  private failure(id: number, error: Error): QueryResult {
    if (error instanceof StoreUnavailable) this.outage = error;
    return { id, error: error.message, unavailable: error instanceof StoreUnavailable };
  }

  private async commit(group: readonly Query[]): Promise<QueryResult[]> {
    if (!group.length) return [];
    try {
      if (this.outage) throw this.outage;
      const { results, mended, news } = await this.runner.write((transaction) => this.write(transaction, group));
      this.ends.commit();
      for (const world of mended) this.broken.delete(world);
      if (news) this.tell(news);
      return results;
    } catch (error) {
      if (group.length > 1 && !(error instanceof StoreUnavailable)) {
        const results: QueryResult[] = [];
        for (const query of group) results.push(...(await this.commit([query])));
        return results;
      }
      return group.map(({ id, name, args }) => {
        if (name === 'append') for (const { world, epoch } of args[0] as Append[]) this.broken.set(world, epoch);
        return this.failure(id, error as Error);
      });
    }
  }

  private async write(
    db: Database,
    group: readonly Query[],
  ): Promise<{ results: QueryResult[]; mended: Set<number>; news?: News }> {
    const results: QueryResult[] = [];
    const mended = new Set<number>();
    const taken: Append[] = [];
    this.ends.begin();
    const isOwners = await checkFences(
      db,
      group.flatMap(({ name, args }) => (name === 'append' ? (args[0] as Append[]) : [])),
    );
    const take = (append: Append): boolean => {
      if (!isOwners(append)) return false;
      if (this.broken.get(append.world) === append.epoch) {
        if (append.record.kind === 'snapshot') mended.add(append.world);
        if (!mended.has(append.world)) return false;
      }
      taken.push(append);
      return true;
    };
    for (const [i, { id, name, args }] of group.entries()) {
      if (name !== 'append') {
        results.push({ id, value: await queries[name](db, ...args) });
        continue;
      }
      // Each record is answered with whether it was taken. Those of neighbouring queries share their statements.
      results.push({ id, value: (args[0] as Append[]).map(take) });
      if (group[i + 1]?.name === 'append') continue;
      const apart = await this.ends.add(db, taken);
      await writes.append(db, taken.splice(0), (append) => !apart.has(append));
    }
    return { results, mended, news: newsIn(db) };
  }
}
