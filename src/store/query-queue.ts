import { GroupCommit, type Runner } from './group-commit.js';
import type { Query, QueryResult } from './queries/queries.js';

export type Answer = (results: QueryResult[]) => void;

/** An open database, as the store's thread uses it. */
export interface Backend {
  readonly warning?: string;
  ask(queries: Query[]): void;
  /** Finishes the queries that were asked first. */
  close(): Promise<void>;
}

/** A queue of queries for one connection. Those that arrive while a group runs make the next group. */
export class QueryQueue {
  /** Settles when all that was asked so far is answered. */
  done: Promise<void> = Promise.resolve();
  unanswered = 0;
  private readonly waiting: Query[] = [];
  private readonly groups: GroupCommit;

  /** A group starts only when the lanes that it is `behind` have answered all that they had been asked by then. */
  constructor(
    runner: Runner,
    private readonly answer: Answer,
    private readonly behind: readonly QueryQueue[] = [],
  ) {
    this.groups = new GroupCommit(runner);
  }

  add(query: Query): void {
    this.unanswered++;
    if (this.waiting.push(query) === 1) this.done = this.done.then(() => this.runGroup());
  }

  private async runGroup(): Promise<void> {
    await new Promise(setImmediate);
    const group = this.waiting.splice(0);
    await Promise.all(this.behind.map(({ done }) => done));
    this.answer(await this.groups.run(group));
    this.unanswered -= group.length;
  }
}
