import type { Store } from '../../store/store.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';
import { describeDormant } from '../worlds/describe.js';

export const MAX_LISTED_SLEEPERS = 1000;

/** What lists of worlds say of those that sleep: the oldest of those that were run, or that their games list. */
export class ListedSleepers {
  private readonly byId = new Map<number, WorldInfo>();

  constructor(
    private readonly store: Store,
    private readonly changed: (id: number) => void,
  ) {}

  get(id: number): WorldInfo | undefined {
    return this.byId.get(id);
  }

  /** Without `info`, the world does not sleep. */
  set(id: number, info: WorldInfo | undefined): void {
    if (!info) this.byId.delete(id);
    else if (this.byId.has(id) || this.byId.size < MAX_LISTED_SLEEPERS) this.byId.set(id, { ...info, asleep: true });
    this.changed(id);
  }

  /** Catches up with what happened before this server started, or out of its hearing. */
  async read(): Promise<void> {
    const before = new Map(this.byId);
    const rows = await this.store.query('listedSleepers', MAX_LISTED_SLEEPERS);
    const stored = new Map(rows.flatMap((row) => (row.summary ? [[row.id, row]] : [])));
    for (const [id, info] of before) if (!stored.has(id) && this.byId.get(id) === info) this.set(id, undefined);
    for (const [id, row] of stored) if (!before.has(id) && !this.byId.has(id)) this.set(id, describeDormant(row));
  }
}
