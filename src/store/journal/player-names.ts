import { runOnRows } from '../queries/bulk.js';
import type { AccountKind, Database, Tables } from '../tables.js';

/** Rules may remember a name for longer than its play is kept. A world keeps this many beside those of its journal. */
export const MAX_EARLIER_NAMES = 10_000;

/** A name under which an account has played in a world. */
export interface PlayerName {
  readonly account: number;
  readonly name: string;
}

export interface ListedName extends PlayerName {
  /** The account's kind and name today. A deleted account has neither. */
  readonly kind: AccountKind | null;
  readonly name_now: string | null;
}

export async function addPlayerNames(db: Database, rows: readonly Tables['player_names'][]): Promise<void> {
  await runOnRows(
    db,
    (values) => `insert into player_names (world_id, account_id, name, seq) values ${values} on conflict do nothing`,
    rows.map(({ world_id, account_id, name, seq }) => [world_id, account_id, name, seq]),
  );
}

/** Follows the deletion of a world's records below `seq` or, without one, of the whole world. */
export async function prunePlayerNames(db: Database, world: number, seq: number | null): Promise<void> {
  const names = db.deleteFrom('player_names').where('world_id', '=', world);
  if (seq === null) return void (await names.execute());
  const earlier = db.selectFrom('player_names').select('seq').where('world_id', '=', world).where('seq', '<', seq);
  await names.where('seq', '<=', earlier.orderBy('seq', 'desc').limit(1).offset(MAX_EARLIER_NAMES)).execute();
}

export const playerNameReads = {
  /** In the order in which they came. */
  playerNames(db: Database, world: number, limit?: number): Promise<ListedName[]> {
    const query = db
      .selectFrom('player_names')
      .leftJoin('accounts', 'accounts.id', 'account_id')
      .select(['account_id as account', 'player_names.name', 'kind', 'accounts.name as name_now'])
      .where('world_id', '=', world)
      .orderBy('seq')
      .orderBy('account_id');
    return (limit === undefined ? query : query.limit(limit)).execute();
  },
};

export const playerNameWrites = {
  /** Completes the names of a world that began before they were listed, with those that its journal has. */
  async listPlayerNames(db: Database, world: number, names: readonly (PlayerName & { seq: number })[]): Promise<void> {
    const marked = db.updateTable('worlds').set({ names_listed: 1 }).where('id', '=', world);
    if (!(await marked.executeTakeFirst()).numUpdatedRows) return;
    await addPlayerNames(
      db,
      names.map(({ account, name, seq }) => ({ world_id: world, account_id: account, name, seq })),
    );
  },
};
