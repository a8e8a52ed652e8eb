import { type Selectable, sql } from 'kysely';
import { runOnRows } from '../queries/bulk.js';
import { lockUpkeep } from '../queries/upkeep-lock.js';
import type { Database, Measure, Tables } from '../tables.js';
import { Board, KEY, keyOf, TOP, walkIndexes } from './board.js';

/** A read counts within one band and sums all before it, so this is near the square root of a large board. */
const BAND_SIZE = 512;
const MAX_BAND_SIZE = 2 * BAND_SIZE;
export const MIN_BAND_SIZE = BAND_SIZE / 4;
/** How much one call does. On SQLite every commit waits for it. */
const CHANGES_AT_ONCE = 1024;
const BANDS_AT_ONCE = 4;

type Band = Selectable<Tables['rank_bands']>;

async function resize(db: Database, changes: Iterable<[band: number, by: number]>): Promise<void> {
  await runOnRows(
    db,
    (values) => `update rank_bands set size = size + cast(given.column2 as bigint)
      from (values ${values}) as given where id = cast(given.column1 as bigint)`,
    [...changes].filter(([, by]) => by),
  );
}

/** Moves the oldest changes into the sizes of their bands, and returns how many there were. */
async function countChanges(db: Database): Promise<number> {
  const { rows } = await sql<{ game: string; measure: Measure; change: number; band: number | null }>`
    delete from rank_changes where id in (select id from rank_changes order by id limit ${CHANGES_AT_ONCE})
    returning game, measure, change, (
      select bands.id from rank_bands as bands
      where bands.game = rank_changes.game and bands.measure = rank_changes.measure
        and (bands.place, bands.account_id) <= (rank_changes.place, rank_changes.account_id)
      order by bands.place desc, bands.account_id desc limit 1) as band`.execute(db);
  const sums = new Map<number, number>();
  const newBoards = new Map<string, Omit<Band, 'id'>>();
  for (const { game, measure, change, band } of rows) {
    if (band !== null) sums.set(band, (sums.get(band) ?? 0) + change);
    else {
      const key = `${measure} ${game}`;
      newBoards.set(key, { game, measure, ...TOP, size: (newBoards.get(key)?.size ?? 0) + change });
    }
  }
  await resize(db, sums);
  if (newBoards.size)
    await db
      .insertInto('rank_bands')
      .values([...newBoards.values()])
      .execute();
  return rows.length;
}

/** Cuts a band after its first `BAND_SIZE` accounts. It cannot if so many have left it since it was counted. */
async function split(db: Database, band: Band): Promise<boolean> {
  const board = new Board(db, band.game, band.measure);
  // One statement, so that the accounts and their uncounted changes are those of the same moment.
  const ahead = sql`${KEY} >= ${keyOf(band)} and ${KEY} < (cut.place, cut.account_id)`;
  const { rows } = await sql<{ place: number; account_id: number; uncounted: number }>`
    select cut.*, ${board.uncounted(ahead)} as uncounted from (${board.page(band, BAND_SIZE, 1)}) as cut`.execute(db);
  if (!rows.length) return false;
  const [{ place, account_id, uncounted }] = rows;
  const holder = await board.bandBefore({ place, account_id: account_id + 1 });
  if (holder?.id !== band.id) return false;
  const size = band.size - (BAND_SIZE - uncounted);
  await resize(db, [[band.id, -size]]);
  await db
    .insertInto('rank_bands')
    .values({ game: band.game, measure: band.measure, place, account_id, size })
    .execute();
  return true;
}

async function joinToPrevious(db: Database, band: Band): Promise<boolean> {
  const previous = await new Board(db, band.game, band.measure).bandBefore(band);
  if (!previous) return false;
  await db.deleteFrom('rank_bands').where('id', '=', band.id).execute();
  await resize(db, [[previous.id, band.size]]);
  return true;
}

export const bandWrites = {
  /** Counts some of the changes of leaderboards or, when none is left, evens out some of their bands. */
  async countRanks(db: Database): Promise<{ more: boolean }> {
    await lockUpkeep(db);
    await walkIndexes(db);
    if ((await countChanges(db)) === CHANGES_AT_ONCE) return { more: true };
    const uneven = db
      .selectFrom('rank_bands')
      .selectAll()
      .where(sql<boolean>`size > ${MAX_BAND_SIZE} or (size < ${MIN_BAND_SIZE} and account_id <> ${TOP.account_id})`);
    for (let done = 0; done < BANDS_AT_ONCE; done++) {
      const band = await uneven.limit(1).executeTakeFirst();
      if (!band || !(await (band.size > MAX_BAND_SIZE ? split : joinToPrevious)(db, band))) return { more: false };
    }
    return { more: true };
  },
};
