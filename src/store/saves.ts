import { sql } from 'kysely';
import type { Database } from './tables.js';
import { IS_SNAPSHOT } from './world-queries.js';

export interface Save {
  readonly account: number;
  readonly data: Uint8Array;
}

/** The journal record that some results commit with. */
export interface Source {
  readonly game: string;
  readonly world_id: number;
  readonly seq: number;
}

async function write(db: Database, game: string, { account, data }: Save): Promise<void> {
  await db
    .insertInto('saved')
    .values({ game, account_id: account, data })
    .onConflict((conflict) => conflict.columns(['game', 'account_id']).doUpdateSet({ data }))
    .execute();
}

/** Stores saves, and what they replace for as far back as recovery goes: to the world's last snapshot but one. */
export async function storeSaves(db: Database, { game, world_id, seq }: Source, saves: readonly Save[]): Promise<void> {
  if (!saves.length) return;
  const snapshots = db.selectFrom('journal').select('seq').where('world_id', '=', world_id).where(IS_SNAPSHOT);
  const oldest = (await snapshots.orderBy('seq', 'desc').limit(1).offset(1).executeTakeFirst())?.seq ?? 0;
  for (const save of saves) {
    const theirs = sql<boolean>`account_id = ${save.account} and game = ${game}`;
    // Once another world has built on a save, it can no longer be taken back.
    await sql`delete from replaced_saves where ${theirs} and (world_id <> ${world_id} or seq <= ${oldest})`.execute(db);
    await sql`insert into replaced_saves (game, account_id, world_id, seq, data)
      select ${game}, ${save.account}, id, ${seq}, (select data from saved where ${theirs})
      from worlds where id = ${world_id} and ended_at is null`.execute(db);
    await write(db, game, save);
  }
}

/** Puts back what a world's records after `seq` replaced. */
export async function undoSaves(db: Database, { game, world_id, seq }: Source): Promise<void> {
  const undone = await db
    .deleteFrom('replaced_saves')
    .where('world_id', '=', world_id)
    .where('seq', '>', seq)
    .returning(['account_id', 'seq', 'data'])
    .execute();
  const earliest = new Map(undone.sort((a, b) => b.seq - a.seq).map(({ account_id, data }) => [account_id, data]));
  for (const [account, data] of earliest) {
    if (data) await write(db, game, { account, data });
    else await db.deleteFrom('saved').where('game', '=', game).where('account_id', '=', account).execute();
  }
}
