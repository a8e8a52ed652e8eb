import { type ColumnDefinitionBuilder, type Kysely, type Migration, Migrator, sql } from 'kysely';
import { banMigration } from './bans.js';
import { clusterMigration } from './cluster.js';
import { failureMigration } from './failures.js';
import { lastingMigration } from './lasting.js';
import { lobbyMigration } from './lobby.js';
import { logMigration } from './logs.js';
import { playerMigration } from './players.js';
import { seatMigration } from './seats.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
/** With `autoIncrement`, SQLite never gives out the id of a deleted row again. */
const serial = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.primaryKey().autoIncrement();

/**
 * A released migration never changes. Add another after it, and raise `DATA_FORMAT`.
 * postgres/dialect.ts translates the columns' types.
 */
export const MIGRATIONS: Record<string, Migration> = {
  '001-accounts': {
    async up({ schema }: Kysely<unknown>): Promise<void> {
      await schema
        .createTable('accounts')
        .addColumn('id', 'integer', serial)
        .addColumn('kind', 'text', required)
        .addColumn('role', 'text', required)
        .addColumn('name', 'text')
        .addColumn('name_key', 'text', (column) => column.unique())
        .addColumn('password_hash', 'text')
        .addColumn('created_at', 'bigint', required)
        .execute();
      await schema
        .createTable('tokens')
        .addColumn('hash', 'text', (column) => column.primaryKey())
        .addColumn('account_id', 'integer', (column) => column.notNull().references('accounts.id').onDelete('cascade'))
        .addColumn('created_at', 'bigint', required)
        .execute();
      await schema.createIndex('tokens_by_account').on('tokens').column('account_id').execute();
    },
  },
  '002-worlds': {
    async up({ schema }: Kysely<unknown>): Promise<void> {
      await schema
        .createTable('bundles')
        .addColumn('hash', 'text', (column) => column.primaryKey())
        .addColumn('code', 'text', required)
        .execute();
      await schema
        .createTable('worlds')
        .addColumn('id', 'integer', serial)
        .addColumn('game', 'text', required)
        .addColumn('kind', 'text', required)
        .addColumn('owner_id', 'integer')
        .addColumn('epoch', 'integer', required)
        .addColumn('last_snapshot', 'bigint', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('ended_at', 'bigint')
        .addColumn('end_cause', 'text')
        .addColumn('end_reason', 'text')
        .addColumn('level', 'blob', required)
        .execute();
      await schema
        .createTable('journal')
        .addColumn('world_id', 'integer', required)
        .addColumn('seq', 'bigint', required)
        .addColumn('kind', 'text', required)
        .addColumn('bundle', 'text', required)
        .addColumn('checksum', 'bigint', required)
        .addColumn('data', 'blob', required)
        .addPrimaryKeyConstraint('journal_key', ['world_id', 'seq'])
        .execute();
      await schema
        .createIndex('snapshots')
        .on('journal')
        .columns(['world_id', 'seq', 'bundle'])
        .where(sql<boolean>`kind <> 'steps'`)
        .execute();
      await schema
        .createTable('expendable')
        .addColumn('id', 'integer', serial)
        .addColumn('world_id', 'integer', required)
        .addColumn('before_seq', 'bigint')
        .addColumn('since', 'bigint', required)
        .execute();
      await schema
        .createTable('scores')
        .addColumn('game', 'text', required)
        .addColumn('account_id', 'integer', required)
        .addColumn('points', 'double precision', required)
        .addColumn('world_id', 'integer', required)
        .addColumn('seq', 'bigint', required)
        .addColumn('created_at', 'bigint', required)
        .execute();
      await schema.createIndex('scores_by_world').on('scores').columns(['world_id', 'seq']).execute();
      await schema
        .createTable('saved')
        .addColumn('game', 'text', required)
        .addColumn('account_id', 'integer', required)
        .addColumn('data', 'blob', required)
        .addPrimaryKeyConstraint('saved_key', ['game', 'account_id'])
        .execute();
    },
  },
  '003-lobby': lobbyMigration,
  '004-replaced-saves': {
    async up({ schema }: Kysely<unknown>): Promise<void> {
      await schema
        .createTable('replaced_saves')
        .addColumn('game', 'text', required)
        .addColumn('account_id', 'integer', (column) => column.notNull().references('accounts.id').onDelete('cascade'))
        .addColumn('world_id', 'integer', required)
        .addColumn('seq', 'bigint', required)
        .addColumn('data', 'blob')
        .execute();
      const index = (name: string, columns: string[]): Promise<void> =>
        schema.createIndex(name).on('replaced_saves').columns(columns).execute();
      await index('replaced_saves_by_account', ['account_id', 'game', 'world_id', 'seq']);
      await index('replaced_saves_by_world', ['world_id', 'seq']);
    },
  },
  '005-bans': banMigration,
  '006-writers': {
    async up({ schema }: Kysely<unknown>): Promise<void> {
      await schema
        .createTable('writers')
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('kind', 'text', required)
        .addColumn('commits', 'bigint', required)
        .execute();
    },
  },
  '007-cluster': clusterMigration,
  '008-failures': failureMigration,
  '009-seats': seatMigration,
  '010-players': playerMigration,
  '011-logs': logMigration,
  '012-lasting': lastingMigration,
};

export async function migrate<Tables>(db: Kysely<Tables>): Promise<void> {
  const { error } = await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateToLatest();
  if (error) throw error;
}
