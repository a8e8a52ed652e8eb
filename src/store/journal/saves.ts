import { sql } from 'kysely';
import { inChunks, valuesOf } from '../queries/bulk.js';

import type { Database, Tables } from '../tables.js';
import { IS_SNAPSHOT } from './stored-size.js';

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

function write(db: Database, rows: Tables['saved'][]): Promise<void> {
  const upsert = (chunk: Tables['saved'][]): Promise<unknown> =>
    db
      .insertInto('saved')
      .values(chunk)
      .onConflict((conflict) => conflict.columns(['game', 'account_id']).doUpdateSet({ data: sql`excluded.data` }))
      .execute();
  return inChunks(rows, upsert, ({ data }) => data.length);
}

/** Keeps what saves replace for as far back as recovery goes: to the world's last snapshot but one. */
async function keepReplaced(db: Database, saves: (Save & Source)[]): Promise<void> {
  const given = valuesOf(saves.map(({ game, account, world_id, seq }) => [game, account, world_id, seq]));
  const saving = sql`(select column1 as game, column2 as account_id, column3 as world_id, column4 as seq
    from ${given} as given) as saving`;
  const oldest = sql`select seq from journal where journal.world_id = saving.world_id and ${IS_SNAPSHOT}
    order by seq desc limit 1 offset 1`;
  // Once another world has built on a save, it can no longer be taken back.
  await sql`delete from replaced_saves where (account_id, game, world_id, seq) in (
    select kept.account_id, kept.game, kept.world_id, kept.seq from ${saving}
    join replaced_saves as kept on kept.account_id = saving.account_id and kept.game = saving.game
    where kept.world_id <> saving.world_id or kept.seq <= (${oldest}))`.execute(db);
  await sql`insert into replaced_saves (game, account_id, world_id, seq, data)
    select saving.game, saving.account_id, saving.world_id, saving.seq, saved.data from ${saving}
    join worlds on worlds.id = saving.world_id and worlds.ended_at is null
    left join saved on saved.game = saving.game and saved.account_id = saving.account_id`.execute(db);
}

export async function storeSaves(db: Database, saves: readonly (Save & Source)[]): Promise<void> {
  // An account's second save replaces its first, so it goes in a later round.
  const rounds: (Save & Source)[][] = [];
  const counts = new Map<string, number>();
  for (const save of saves) {
    const key = `${save.account} ${save.game}`;
    const round = counts.get(key) ?? 0;
    counts.set(key, round + 1);
    rounds[round] ??= [];
    rounds[round].push(save);
  }
  for (const round of rounds) {
    await inChunks(round, (chunk) => keepReplaced(db, chunk));
    await write(
      db,
      round.map(({ game, account, data }) => ({ game, account_id: account, data })),
    );
  }
}

/** Names the world that has an account's saved data, unless the holder has changed since it had this `turn`, which is 0 if there was none. */
export async function holdSaved(
  db: Database,
  game: string,
  account: number,
  world: number,
  turn: number,
): Promise<boolean> {
  const holder = { world_id: world, turn: turn + 1 };
  const held = await db
    .insertInto('saved_holders')
    .values({ game, account_id: account, ...holder })
    .onConflict((conflict) =>
      conflict.columns(['account_id', 'game']).doUpdateSet(holder).where('saved_holders.turn', '=', turn),
    )
    .returning('turn')
    .executeTakeFirst();
  return !!held;
}

/** Writes a record that no world has. No recovery may then put an earlier one back. */
export async function overwriteSaved(db: Database, game: string, account: number, data: Uint8Array): Promise<void> {
  await db.deleteFrom('replaced_saves').where('account_id', '=', account).where('game', '=', game).execute();
  await write(db, [{ game, account_id: account, data }]);
}

/** Puts back what a world's records after `seq` replaced. */
export async function undoSaves(db: Database, world_id: number, seq: number): Promise<void> {
  const undone = await db
    .deleteFrom('replaced_saves')
    .where('world_id', '=', world_id)
    .where('seq', '>', seq)
    .returning(['game', 'account_id', 'seq', 'data'])
    .execute();
  const earliest = new Map(undone.sort((a, b) => b.seq - a.seq).map((row) => [`${row.account_id} ${row.game}`, row]));
  for (const { game, account_id, data } of earliest.values()) {
    if (data) await write(db, [{ game, account_id, data }]);
    else await db.deleteFrom('saved').where('game', '=', game).where('account_id', '=', account_id).execute();
  }
}
