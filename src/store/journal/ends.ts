import type { Database } from '../tables.js';
import { type Append, lastStoredSeq } from './queries.js';

/** Worlds that move to other nodes are never seen to end. To forget a world only costs its next record a row. */
const MAX_WORLDS = 100_000;

/**
 * The last `seq` that one connection has committed of each world. The journal's key cannot refuse a second record of
 * the same `seq` as one in the log or in a pack, so this does.
 */
export class JournalEnds {
  private readonly committed = new Map<number, number>();
  /** Those of the transaction that is under way. A world that it ends has none. */
  private readonly written = new Map<number, number | undefined>();

  begin(): void {
    this.written.clear();
  }

  /** Notes records that are about to be written, and returns those that do not directly follow their world's last. */
  async add(db: Database, appends: readonly Append[]): Promise<Set<Append>> {
    const apart = new Set<Append>();
    for (const append of appends) {
      const { world, record, ending } = append;
      const written = this.written.get(world);
      const last = written ?? this.committed.get(world) ?? Number.NaN;
      if (record.seq !== last + 1) apart.add(append);
      // If damage has hidden a world's last records, it rightly goes on from an earlier one.
      if (record.seq <= last && (written !== undefined || record.seq <= (await lastStoredSeq(db, world))))
        throw new Error(`world ${world} has a record ${record.seq} already, and each must be unique`);
      this.written.set(world, ending ? undefined : record.seq);
    }
    return apart;
  }

  commit(): void {
    if (this.committed.size > MAX_WORLDS) this.committed.clear();
    for (const [world, seq] of this.written) {
      if (seq === undefined) this.committed.delete(world);
      else this.committed.set(world, seq);
    }
  }
}
