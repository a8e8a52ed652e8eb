import { sql } from 'kysely';
import type { Database } from '../tables.js';

/** A write about a world. In a cluster it has the fencing number of the node that makes it. */
export interface Fenced {
  readonly world: number;
  readonly fence?: number;
}

/**
 * The result says whether one of these writes comes from its world's owner. The worlds' rows stay locked until the
 * commit, so no other node can take one in between.
 */
export async function checkFences(db: Database, writes: readonly Fenced[]): Promise<(write: Fenced) => boolean> {
  const ids = [...new Set(writes.flatMap(({ world, fence }) => (fence === undefined ? [] : [world])))];
  if (!ids.length) return () => true;
  const rows = await db
    .selectFrom('worlds')
    .select(['id', 'fence'])
    .where(sql<boolean>`id = any(${ids}::bigint[])`)
    .forNoKeyUpdate()
    .execute();
  const fences = new Map(rows.map(({ id, fence }) => [id, fence]));
  return ({ world, fence }) => fence === undefined || fences.get(world) === fence;
}

export async function isFromOwner(db: Database, write: Fenced): Promise<boolean> {
  return (await checkFences(db, [write]))(write);
}
