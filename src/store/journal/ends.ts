import type { Database } from '../tables.js';
import { type Append, lastStoredSeq } from './queries.js';

/** Worlds that move to other nodes are never seen to end. To forget a world only costs its next record a row. */
const MAX_WORLDS = 100_000;
/** No record follows it. */
const UNKNOWN = -2;

/** Changed in place, since a map's entries would be made anew for each record. */
interface End {
  committed: number;
  /** In the transaction of this number. */
  written: number;
  transaction: number;
}

/**
 * The last `seq` that one connection has committed of each world. The journal's key cannot refuse a second record of
 * the same `seq` as one in the log or in a pack, so this does.
 */
export class JournalEnds {
  private readonly ends = new Map<number, End>();
  private transaction = 0;
  private moved: End[] = [];

  begin(): void {
    if (this.ends.size > MAX_WORLDS) this.ends.clear();
    this.transaction++;
    this.moved = [];
  }

  /** Notes records that are about to be written, and returns those that do not directly follow their world's last. */
  async add(db: Database, appends: readonly Append[]): Promise<Set<Append>> {
    const apart = new Set<Append>();
    for (const append of appends) {
      const { world, record, ending } = append;
      let end = this.ends.get(world);
      if (!end) this.ends.set(world, (end = { committed: UNKNOWN, written: UNKNOWN, transaction: 0 }));
      const isMoved = end.transaction === this.transaction;
      const last = isMoved ? end.written : end.committed;
      if (record.seq !== last + 1) apart.add(append);
      // If damage has hidden a world's last records, it rightly goes on from an earlier one.
      if (record.seq <= last && (isMoved || record.seq <= (await lastStoredSeq(db, world))))
        throw new Error(`world ${world} has a record ${record.seq} already, and each must be unique`);
      end.written = record.seq;
      end.transaction = this.transaction;
      this.moved.push(end);
      if (ending) this.ends.delete(world);
    }
    return apart;
  }

  commit(): void {
    for (const end of this.moved) end.committed = end.written;
  }
}
