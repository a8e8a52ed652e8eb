import type { Append } from './journal-queries.js';
import { type Query, type QueryResult, reads, writes } from './queries.js';
import type { Database } from './tables.js';

const queries = { ...reads, ...writes } as Record<string, (db: Database, ...args: unknown[]) => Promise<unknown>>;

/** Runs queries in groups. The writes of a group share one commit, and its reads come after them. */
export class GroupCommit {
  /** Worlds with a record missing, and the epoch that it was of. Their later steps would be of no use. */
  private readonly broken = new Map<number, number>();

  constructor(private readonly db: Database) {}

  async run(group: readonly Query[]): Promise<QueryResult[]> {
    const results = await this.commit(group.filter(({ name }) => name in writes));
    for (const { id, name, args } of group.filter(({ name }) => name in reads)) {
      const read = queries[name](this.db, ...args);
      results.push(
        await read.then(
          (value) => ({ id, value }),
          (error: Error) => ({ id, error: error.message }),
        ),
      );
    }
    return results;
  }

  private async commit(group: readonly Query[]): Promise<QueryResult[]> {
    if (!group.length) return [];
    const mended: Append[] = [];
    try {
      const results = await this.db.transaction().execute(async (transaction) => {
        const done: QueryResult[] = [];
        for (const query of group) {
          const value = await (query.name === 'append'
            ? this.append(transaction, query, mended)
            : queries[query.name](transaction, ...query.args));
          done.push({ id: query.id, value });
        }
        return done;
      });
      for (const { world } of mended) this.broken.delete(world);
      return results;
    } catch (error) {
      if (group.length > 1) {
        const results: QueryResult[] = [];
        for (const query of group) results.push(...(await this.commit([query])));
        return results;
      }
      const [{ id, name, args }] = group;
      if (name === 'append') for (const { world, epoch } of args[0] as Append[]) this.broken.set(world, epoch);
      return [{ id, error: (error as Error).message }];
    }
  }

  /** Returns, for each record, whether it was taken. */
  private async append(transaction: Database, query: Query, mended: Append[]): Promise<boolean[]> {
    const appends = query.args[0] as Append[];
    const taken = appends.map((append) => {
      if (this.broken.get(append.world) !== append.epoch) return true;
      if (append.record.kind === 'snapshot') mended.push(append);
      return mended.some(({ world }) => world === append.world);
    });
    await writes.append(
      transaction,
      appends.filter((_, i) => taken[i]),
    );
    return taken;
  }
}
