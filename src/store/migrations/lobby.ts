import { randomBytes } from 'node:crypto';
import { type ColumnDefinitionBuilder, type Kysely, type Migration, sql } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const anAccount = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('accounts.id').onDelete('cascade');

async function extendAccounts(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  await schema.alterTable('accounts').addColumn('subject', 'text').execute();
  await schema
    .alterTable('accounts')
    .addColumn('seen_at', 'bigint', (column) => column.notNull().defaultTo(0))
    .execute();
  await sql`update accounts set seen_at = ${Date.now()}`.execute(db);
  await schema.createIndex('accounts_by_subject').unique().on('accounts').column('subject').execute();
  await schema.createIndex('accounts_by_use').on('accounts').columns(['kind', 'seen_at']).execute();
  await schema.alterTable('tokens').addColumn('expires_at', 'bigint').execute();
  await schema.createIndex('tokens_by_expiry').on('tokens').column('expires_at').execute();
  await schema
    .createTable('mutes')
    .addColumn('account_id', 'integer', anAccount)
    .addColumn('muted_id', 'integer', anAccount)
    .addPrimaryKeyConstraint('mutes_key', ['account_id', 'muted_id'])
    .execute();
  await schema.createIndex('mutes_by_muted').on('mutes').column('muted_id').execute();
}

async function addInvites(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('worlds')
    .addColumn('invite', 'text', (column) => column.notNull().defaultTo(''))
    .execute();
  for (const { id } of (await sql<{ id: number }>`select id from worlds`.execute(db)).rows)
    await sql`update worlds set invite = ${randomBytes(12).toString('hex')} where id = ${id}`.execute(db);
}

async function addRankings(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  await schema
    .createTable('standings')
    .addColumn('game', 'text', required)
    .addColumn('account_id', 'integer', anAccount)
    .addColumn('highest', 'double precision', required)
    .addColumn('lowest', 'double precision', required)
    .addColumn('total', 'double precision', required)
    .addColumn('played', 'integer', required)
    .addPrimaryKeyConstraint('standings_key', ['account_id', 'game'])
    .execute();
  await sql`insert into standings (game, account_id, highest, lowest, total, played)
    select game, account_id, max(points), min(points), sum(points), count(*) from scores
    where account_id in (select id from accounts) group by game, account_id`.execute(db);
  await schema
    .createTable('ratings')
    .addColumn('game', 'text', required)
    .addColumn('account_id', 'integer', anAccount)
    .addColumn('rating', 'double precision', required)
    .addColumn('played', 'integer', required)
    .addPrimaryKeyConstraint('ratings_key', ['account_id', 'game'])
    .execute();
  await schema
    .createTable('rating_changes')
    .addColumn('game', 'text', required)
    .addColumn('account_id', 'integer', anAccount)
    .addColumn('change', 'double precision', required)
    .addColumn('world_id', 'integer', required)
    .addColumn('seq', 'bigint', required)
    .execute();
  const indexes = [
    ['standings_by_highest', 'standings', ['game', 'highest desc', 'account_id']],
    ['standings_by_lowest', 'standings', ['game', 'lowest', 'account_id']],
    ['standings_by_total', 'standings', ['game', 'total desc', 'account_id']],
    ['ratings_by_rating', 'ratings', ['game', 'rating desc', 'account_id']],
    ['rating_changes_by_world', 'rating_changes', ['world_id', 'seq']],
    ['rating_changes_by_account', 'rating_changes', ['account_id']],
    ['scores_by_account', 'scores', ['account_id', 'game']],
    ['saved_by_account', 'saved', ['account_id']],
  ] as const;
  for (const [name, table, columns] of indexes)
    await schema
      .createIndex(name)
      .on(table)
      .columns([...columns])
      .execute();
}

export const lobbyMigration: Migration = {
  async up(db: Kysely<unknown>): Promise<void> {
    await extendAccounts(db);
    await addInvites(db);
    await addRankings(db);
  },
};
