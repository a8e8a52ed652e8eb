import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { PendingRequests } from '../base/pending-requests.js';
import { StoreError, StoreUnavailable } from './errors.js';
import type { Covered, Drain, HostOptions, HostsOpened } from './hosts/journal-pipes.js';
import type { News } from './news.js';
import { faultOfUrl, isPostgresUrl, nameOfUrl } from './postgres/url.js';
import type { ArgumentsOf, Opened, OpenOptions, Queries, Query, QueryName, QueryResult } from './queries/queries.js';
import { type Reader, SlowReads } from './slow-reads.js';

export { StoreError, StoreUnavailable };

/** `append` answers, for each record, whether it was taken. */
type ResultOf<Name extends QueryName> = Name extends 'append' ? boolean[] : Awaited<ReturnType<Queries[Name]>>;

/** Past this many unanswered queries, further ones fail at once. */
const MAX_PENDING = 20_000;

/** The database, which a worker thread owns. A write's promise settles when it is committed. */
export class Store {
  /** Hears of what each commit has changed that the server must act on. */
  onNews: ((news: News) => void) | undefined;
  private readonly pending = new PendingRequests();
  private readonly unsent: Query[] = [];
  private readonly slowReads: SlowReads | undefined;
  private closed: Promise<unknown> | undefined;

  /** `location` is the path of a SQLite file, or a PostgreSQL URL. */
  static async open(
    workerUrl: URL,
    location: string,
    options: OpenOptions & HostOptions = {},
  ): Promise<{ store: Store; warning?: string } & HostsOpened> {
    const isUrl = isPostgresUrl(location);
    if (isUrl && faultOfUrl(location)) throw new StoreError(`The database's address ${faultOfUrl(location)}`);
    const worker = new Worker(workerUrl, {
      workerData: { location, options },
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    const [{ error, warning, hostPort }] = (await once(worker, 'message')) as [Opened & HostsOpened];
    if (error !== undefined) {
      await worker.terminate();
      throw new StoreError(`Cannot open ${isUrl ? nameOfUrl(location) : location}: ${error}`);
    }
    const forReader = { readonly: true, checked: true, timeoutMs: options.timeoutMs };
    const openReader = async (): Promise<Reader> => (await Store.open(workerUrl, location, forReader)).store as Reader;
    return { store: new Store(worker, options.readonly ? undefined : openReader), warning, hostPort };
  }

  private constructor(
    private readonly worker: Worker,
    openReader: (() => Promise<Reader>) | undefined,
  ) {
    this.slowReads = openReader && new SlowReads(openReader, () => this.query('caughtUp'));
    worker.on('message', (results: QueryResult[] | News) => {
      if (!Array.isArray(results)) return this.onNews?.(results);
      for (const { id, value, error, unavailable } of results) {
        if (error === undefined) this.pending.resolve(id, value);
        else this.pending.reject(id, unavailable ? new StoreUnavailable(error) : new StoreError(error));
      }
    });
  }

  query<Name extends QueryName>(name: Name, ...args: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    if (this.closed) return Promise.reject(new StoreError('the store is closed'));
    if (this.pending.size >= MAX_PENDING) return Promise.reject(new StoreUnavailable('the store is too far behind'));
    if (this.slowReads?.takes(name)) return this.slowReads.run(name, args) as Promise<ResultOf<Name>>;
    return this.pending.ask<ResultOf<Name>>((id) => {
      if (this.unsent.push({ id, name, args }) === 1) queueMicrotask(() => this.send());
    });
  }

  /** For a host that has died: settles when every later read will find all that it sent. */
  drain(host: number): Promise<Covered> {
    if (this.closed) return Promise.resolve(new Map());
    return this.pending.ask((id) => this.worker.postMessage({ id, host } satisfies Drain));
  }

  private send(): void {
    if (this.unsent.length) this.worker.postMessage(this.unsent.splice(0));
  }

  /** Finishes the queries that were asked, and closes the database. */
  async close(): Promise<void> {
    this.closed ??= this.finish();
    await this.closed;
  }

  private async finish(): Promise<void> {
    this.send();
    // SQLite's last connection clears its log away, which only one that writes can do.
    await this.slowReads?.close();
    this.worker.postMessage(null);
    await once(this.worker, 'exit');
  }
}
