import { type Clock, every } from '../../base/clock.js';
import type { WorldQuery } from '../../wire/messages/lobby.js';
import { LobbyError, tooMany } from '../errors.js';
import { Pacer } from './pacer.js';
import { jsonOf, type ListRow, type PublicList, pageJsonOf } from './public-list.js';
import { type ListReader, PageWatcher, type Watcher, WholeWatcher } from './watchers.js';

const LOOK_EVERY_MS = 1000;
/** For all clients together. Each kind has its own, so that none waits behind another. */
export const BYTES_PER_SECOND = { asked: 6e6, whole: 2e6, pages: 4e6 } as const;
export const MAX_WAITING_LISTS = 16;
/** Going through a world takes about as long as sending this much, however little is written of it. */
const LEAST_BYTES_PER_WORLD = 40;

/** Someone who waits for the whole list. */
export interface Asker {
  /** The same for all that one connection asks. */
  readonly connection: object;
  isGone(): boolean;
}

/** Gives the list of worlds to all who ask for it or watch it, at a pace that leaves time for play. */
export class ListUpdates {
  /** Each with the version of the list at its last turn. */
  private readonly watchers = new Map<Watcher, { readonly pacer: Pacer; version?: number }>();
  private readonly pacers: Record<keyof typeof BYTES_PER_SECOND, Pacer>;
  private stopLooking: (() => void) | undefined;
  private whole: { readonly version: number; readonly json: string } | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly list: PublicList,
  ) {
    const { asked, whole, pages } = BYTES_PER_SECOND;
    this.pacers = { asked: new Pacer(clock, asked), whole: new Pacer(clock, whole), pages: new Pacer(clock, pages) };
  }

  /** A `WorldPage`, as JSON. */
  page(query: WorldQuery): string {
    return pageJsonOf(this.list.page(query));
  }

  /** Every `WorldInfo` of one game or of all, as JSON. */
  json(asker: Asker, game?: string): Promise<string> {
    return this.inTurn(asker, () => (game === undefined ? this.wholeJson() : jsonOf(this.list.all(game))));
  }

  /** The whole list, with each world as `lineOf` writes it. */
  lines(asker: Asker, lineOf: (world: Pick<ListRow, 'id' | 'game'>) => string): Promise<string> {
    return this.inTurn(asker, () => this.list.all().map(lineOf).join(''));
  }

  /** Runs `write`, which goes through every world, in the asker's turn. */
  inTurn({ connection, isGone }: Asker, write: () => string): Promise<string> {
    const { asked } = this.pacers;
    return new Promise((resolve, reject) => {
      if (asked.waitingFor(connection) >= MAX_WAITING_LISTS) throw tooMany('lists of worlds wait', MAX_WAITING_LISTS);
      asked.add(connection, () => {
        try {
          if (isGone()) throw new LobbyError('cancelled', 'The connection has closed');
          const text = write();
          resolve(text);
          return Math.max(text.length, this.list.size * LEAST_BYTES_PER_WORLD);
        } catch (error) {
          reject(error);
          return 0;
        }
      });
    });
  }

  private wholeJson(): string {
    const { version } = this.list;
    if (this.whole?.version !== version) this.whole = { version, json: jsonOf(this.list.all()) };
    return this.whole.json;
  }

  /** Sends the whole list as soon as it may, and again when it has changed. The result stops that. */
  watchWhole(reader: ListReader): () => void {
    const watcher = new WholeWatcher(reader, this.clock, () => this.wholeJson());
    return this.watch(watcher, this.pacers.asked, this.pacers.whole);
  }

  /** Sends a page, and then what changes in it. The result stops that. */
  watchPage(reader: ListReader, number: number, query: WorldQuery): () => void {
    const watcher = new PageWatcher(reader, number, () => this.list.page(query));
    return this.watch(watcher, this.pacers.pages, this.pacers.pages);
  }

  private watch(watcher: Watcher, first: Pacer, pacer: Pacer): () => void {
    this.watchers.set(watcher, { pacer });
    this.stopLooking ??= every(this.clock, LOOK_EVERY_MS, () => this.look());
    first.add(watcher, () => this.tell(watcher));
    return () => {
      first.remove(watcher);
      pacer.remove(watcher);
      this.watchers.delete(watcher);
      if (this.watchers.size) return;
      this.stopLooking?.();
      this.stopLooking = undefined;
    };
  }

  private tell(watcher: Watcher): number {
    const state = this.watchers.get(watcher);
    if (state) state.version = this.list.version;
    return watcher.tell();
  }

  private look(): void {
    const { version } = this.list;
    for (const [watcher, { pacer, version: told = version }] of this.watchers)
      if (told !== version && !pacer.waitingFor(watcher))
        pacer.add(watcher, () => (watcher.isReady ? this.tell(watcher) : 0));
  }

  stop(): void {
    this.stopLooking?.();
    for (const pacer of Object.values(this.pacers)) pacer.stop();
  }
}
