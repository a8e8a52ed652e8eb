import { sql } from 'kysely';
import { recordsFrom, type StoredRecord } from '../journal/queries.js';
import { IS_SNAPSHOT } from '../journal/stored-size.js';
import type { Database, WorldKind } from '../tables.js';

export interface RecordedWorld {
  readonly id: number;
  readonly game: string;
  readonly kind: WorldKind;
  readonly invite: string;
  readonly created_at: number;
  readonly ended_at: number | null;
  readonly end_cause: string | null;
  readonly end_reason: string | null;
  readonly names_listed: number;
}

export interface RecordedSearch {
  /** Only worlds with a lower id. */
  readonly before?: number;
  readonly limit: number;
  readonly games?: string[];
  /** Leaves out the worlds that ended sooner than this after they began. */
  readonly minMs?: number;
  /** Leaves out the worlds that are private, and those that run. */
  readonly openOnly: boolean;
}

const COLUMNS = [
  'id',
  'game',
  'kind',
  'invite',
  'created_at',
  'ended_at',
  'end_cause',
  'end_reason',
  'names_listed',
] as const;

export const replayReads = {
  async recordedWorlds(db: Database, search: RecordedSearch): Promise<RecordedWorld[]> {
    const { before, limit, games, minMs, openOnly } = search;
    if (games?.length === 0) return [];
    let query = db.selectFrom('worlds').select(COLUMNS).where('last_snapshot', '>', 0);
    if (before !== undefined) query = query.where('id', '<', before);
    if (games) query = query.where('game', 'in', games);
    if (minMs) query = query.where(sql<boolean>`(ended_at is null or ended_at - created_at >= ${minMs})`);
    if (openOnly) query = query.where('ended_at', 'is not', null).where('kind', '<>', 'private');
    return query.orderBy('id', 'desc').limit(limit).execute();
  },

  recordedWorld: (
    db: Database,
    id: number,
  ): Promise<(RecordedWorld & { level: Uint8Array; key: string | null }) | undefined> =>
    db
      .selectFrom('worlds')
      .select([...COLUMNS, 'level', 'key'])
      .where('id', '=', id)
      .executeTakeFirst(),

  /** The `seq` of each snapshot that is kept of a world, in order. */
  async snapshotsOf(db: Database, world: number): Promise<number[]> {
    const query = db.selectFrom('journal').select('seq').where('world_id', '=', world).where(IS_SNAPSHOT);
    return (await query.orderBy('seq').execute()).map(({ seq }) => seq);
  },

  /** The snapshot `from` and the steps behind it, `most` records in all. It stops at one that is damaged or missing. */
  async stretch(db: Database, world: number, from: number, most: number): Promise<StoredRecord[]> {
    const records = await recordsFrom(db, world, from, from + most);
    const end = records.findIndex(({ seq, kind, good }, i) => !good || seq !== from + i || (i > 0 && kind !== 'steps'));
    return records.slice(0, end < 0 ? undefined : end).map(({ good: _good, ...record }) => record);
  },
};
