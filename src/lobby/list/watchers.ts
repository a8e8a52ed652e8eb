import type { Clock } from '../../base/clock.js';
import { jsonOf, type RowPage } from './public-list.js';

/** A client that has more than this to read is passed over. */
export const MAX_BACKLOG_BYTES = 64 * 1024;
/** A backlog may be a second old, so only after this long does it show what a send has added. */
const BACKLOG_AGE_MS = 1500;

/** Where the list goes. */
export interface ListReader {
  send(text: string): void;
  /** The bytes that were sent and have not yet left. */
  backlog(): number;
}

export interface Watcher {
  /** Whether the client has read what it was sent. */
  readonly isReady: boolean;
  /** Sends what is new, and returns its length. */
  tell(): number;
}

/** A client that is sent the whole list each time. */
export class WholeWatcher implements Watcher {
  private readyAt = -Infinity;

  constructor(
    private readonly reader: ListReader,
    private readonly clock: Clock,
    private readonly json: () => string,
  ) {}

  get isReady(): boolean {
    return this.clock.now() >= this.readyAt && this.reader.backlog() <= MAX_BACKLOG_BYTES;
  }

  tell(): number {
    const text = `{"type":"worlds","worlds":${this.json()}}`;
    if (text.length > MAX_BACKLOG_BYTES) this.readyAt = this.clock.now() + BACKLOG_AGE_MS;
    this.reader.send(text);
    return text.length;
  }
}

/** A client that is sent the changes in one page, as `WorldPageNotice`s. */
export class PageWatcher implements Watcher {
  private told: RowPage | undefined;

  constructor(
    private readonly reader: ListReader,
    private readonly number: number,
    private readonly page: () => RowPage,
  ) {}

  get isReady(): boolean {
    return this.reader.backlog() <= MAX_BACKLOG_BYTES;
  }

  tell(): number {
    const { told } = this;
    const { rows, total, players } = (this.told = this.page());
    const isSame = told?.total === total && told.players === players && rows.every((row, i) => row === told.rows[i]);
    if (isSame) return 0;
    const known = new Set(told?.rows);
    const changed = jsonOf(rows.filter((row) => !known.has(row)));
    const head = JSON.stringify({
      type: 'worldPage',
      watch: this.number,
      total,
      players,
      ids: rows.map(({ id }) => id),
    });
    const text = `${head.slice(0, -1)},"changed":${changed}}`;
    this.reader.send(text);
    return text.length;
  }
}
