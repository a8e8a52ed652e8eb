import { SortedNumbers } from '../../base/sorted-numbers.js';
import type { WorldInfo, WorldQuery } from '../../wire/messages/lobby.js';

const DEFAULT_LIMIT = 25;
/** Changes are encoded when the list is read, or when this many wait, so that no read has much to catch up on. */
const MAX_STALE = 256;
/** Above any world's id. */
const ID_RANGE = 2 ** 32;

/** One world as it was at one moment. A change makes another row. */
export interface ListRow {
  readonly id: number;
  readonly game: string;
  readonly players: number;
  readonly isJoinable: boolean;
  /** Its `WorldInfo`. */
  readonly json: string;
}

export interface RowPage {
  readonly rows: readonly ListRow[];
  readonly total: number;
  readonly players: number;
}

function rowOf(info: WorldInfo): ListRow {
  const { id, game, players, open, seats } = info;
  return { id, game, players, isJoinable: open && players < seats, json: JSON.stringify(info) };
}

/** The worlds that pass one filter, in one order. */
class View {
  private readonly keys: SortedNumbers;
  players = 0;

  constructor(
    private readonly query: WorldQuery,
    rows: Iterable<ListRow>,
  ) {
    const shown = [...rows].filter((row) => this.shows(row));
    this.keys = new SortedNumbers(shown.map((row) => this.keyOf(row)));
    for (const { players } of shown) this.players += players;
  }

  private shows({ game, isJoinable }: ListRow): boolean {
    return (this.query.game ?? game) === game && (isJoinable || !this.query.joinable);
  }

  private keyOf({ id, players }: ListRow): number {
    return this.query.order === 'busiest' ? id - players * ID_RANGE : id;
  }

  replace(before: ListRow | undefined, after: ListRow | undefined): void {
    const [gone, come] = [before, after].map((row) => (row && this.shows(row) ? row : undefined));
    this.players += (come?.players ?? 0) - (gone?.players ?? 0);
    if (gone && come && this.keyOf(gone) === this.keyOf(come)) return;
    if (gone) this.keys.delete(this.keyOf(gone));
    if (come) this.keys.add(this.keyOf(come));
  }

  get size(): number {
    return this.keys.values.length;
  }

  ids(offset: number, limit: number): number[] {
    return this.keys.values.slice(offset, offset + limit).map((key) => key - Math.floor(key / ID_RANGE) * ID_RANGE);
  }
}

/** The list of public worlds. A world is encoded once for each change, and a page costs what is on it. */
export class PublicList {
  private readonly rows = new Map<number, ListRow>();
  private readonly stale = new Set<number>();
  /** Each is made when it is first asked for, and kept up from then on. */
  private readonly views = new Map<string, View>();
  /** Those that have had a world. Any other name gets no view, so a client cannot have more made without end. */
  private readonly games = new Set<string>();
  private changes = 0;

  /** `read` gives nothing for a world that is private, is on its way out or has ended. */
  constructor(private readonly read: (id: number) => WorldInfo | undefined) {}

  /** The world has started or ended, or may have changed. */
  touch(id: number): void {
    this.stale.add(id);
    if (this.stale.size >= MAX_STALE) this.catchUp();
  }

  private catchUp(): void {
    if (!this.stale.size) return;
    for (const id of this.stale) {
      const info = this.read(id);
      const [before, after] = [this.rows.get(id), info && rowOf(info)];
      if (before?.json === after?.json) continue;
      this.changes++;
      if (after) {
        this.rows.set(id, after);
        this.games.add(after.game);
      } else this.rows.delete(id);
      for (const view of this.views.values()) view.replace(before, after);
    }
    this.stale.clear();
  }

  /** Rises with each change. */
  get version(): number {
    this.catchUp();
    return this.changes;
  }

  /** How many worlds it has. */
  get size(): number {
    this.catchUp();
    return this.rows.size;
  }

  page({ game, joinable = false, order = 'oldest', offset = 0, limit = DEFAULT_LIMIT }: WorldQuery): RowPage {
    this.catchUp();
    if (game !== undefined && !this.games.has(game)) return { rows: [], total: 0, players: 0 };
    const name = `${joinable} ${order} ${game ?? ''}`;
    const view = this.views.get(name) ?? new View({ game, joinable, order }, this.rows.values());
    this.views.set(name, view);
    const rows = view.ids(offset, limit).map((id) => this.rows.get(id) as ListRow);
    return { rows, total: view.size, players: view.players };
  }

  /** Of one game or of all, oldest first. */
  all(game?: string): readonly ListRow[] {
    return this.page({ game, limit: Infinity }).rows;
  }
}

export const jsonOf = (rows: readonly ListRow[]): string => `[${rows.map(({ json }) => json).join()}]`;

/** A `WorldPage`. */
export const pageJsonOf = ({ rows, total, players }: RowPage): string =>
  `{"worlds":${jsonOf(rows)},"total":${total},"players":${players}}`;
