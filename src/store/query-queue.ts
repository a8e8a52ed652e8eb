import { GroupCommit, type Runner } from './group-commit.js';
import type { News } from './news.js';
import type { Query, QueryResult } from './queries/queries.js';

/** `news` are of the commits that gave these results. */
export type Answer = (results: QueryResult[], news: News[]) => void;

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
  /** The newest group, until it starts. */
  private open: Query[] | undefined;
  private readonly groups: GroupCommit;
  private readonly news: News[] = [];

  /** A group starts only when the lanes that it is `behind` have answered all that they had been asked by then. */
  constructor(
    runner: Runner,
    private readonly answer: Answer,
    private readonly behind: readonly QueryQueue[] = [],
    private readonly maxGroup = Infinity,
  ) {
    this.groups = new GroupCommit(runner, (news) => this.news.push(news));
  }

  add(query: Query): void {
    this.unanswered++;
    if (this.open && this.open.length < this.maxGroup) {
      this.open.push(query);
      return;
    }
    const group = [query];
    this.open = group;
    this.done = this.done.then(() => this.runGroup(group));
  }

  private async runGroup(group: Query[]): Promise<void> {
    await new Promise(setImmediate);
    if (this.open === group) this.open = undefined;
    await Promise.all(this.behind.map(({ done }) => done));
    this.answer(await this.groups.run(group), this.news.splice(0));
    this.unanswered -= group.length;
  }
}
