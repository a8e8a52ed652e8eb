import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from '../errors.js';
import type { Runner, Work } from '../group-commit.js';
import type { Database } from '../tables.js';
import { ConnectionLost, codeOf } from './connection.js';

const RECONNECT_MS = 100;
/** Another process got in between: a deadlock, a serialisation failure, a key that it took or a row that it deleted. */
const RACES = ['40P01', '40001', '23505', '23503'];
const MAX_RACES = 5;

/**
 * Runs work again after a race or a lost connection. Each transaction writes its number in the writer's row, so a
 * second attempt finds out whether a commit whose answer was lost went through, and waits for it if it is under way.
 */
export class PostgresRunner implements Runner {
  private commits = 0;
  private downSince: number | undefined;

  /** For the first `patienceMs` of an outage work waits, and after that it fails on its first attempt. */
  constructor(
    private readonly db: Database,
    private readonly writer: string,
    private readonly patienceMs: number,
  ) {}

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.retrying(() => work(this.db));
  }

  write<Result>(work: Work<Result>): Promise<Result> {
    const number = ++this.commits;
    let result: Result;
    return this.retrying(() =>
      this.db.transaction().execute(async (transaction) => {
        if (await this.isNew(transaction, number)) result = await work(transaction);
        return result;
      }),
    );
  }

  private async isNew(db: Database, commits: number): Promise<boolean> {
    const row = db.updateTable('writers').set({ commits }).where('id', '=', this.writer);
    if ((await row.where('commits', '<', commits).executeTakeFirst()).numUpdatedRows) return true;
    if (await db.selectFrom('writers').select('id').where('id', '=', this.writer).executeTakeFirst()) return false;
    throw new StoreUnavailable('another server took over the database while this one was cut off. Stop this one');
  }

  private async retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (let races = 0; ; ) {
      const began = performance.now();
      try {
        const result = await attempt();
        this.downSince = undefined;
        return result;
      } catch (error) {
        if (error instanceof ConnectionLost) {
          this.downSince ??= began;
          if (performance.now() - this.downSince >= this.patienceMs) throw error;
          await sleep(RECONNECT_MS);
        } else if (!RACES.includes(codeOf(error) ?? '') || ++races === MAX_RACES) {
          this.downSince = undefined;
          throw error;
        }
      }
    }
  }
}
