import type { Kysely, Migration } from 'kysely';

export const banMigration: Migration = {
  async up({ schema }: Kysely<unknown>): Promise<void> {
    await schema
      .createTable('bans')
      .addColumn('target', 'text', (column) => column.primaryKey())
      .addColumn('account_id', 'integer', (column) => column.references('accounts.id').onDelete('cascade'))
      .addColumn('reason', 'text', (column) => column.notNull())
      .addColumn('banned_by', 'text', (column) => column.notNull())
      .addColumn('created_at', 'bigint', (column) => column.notNull())
      .addColumn('ends_at', 'bigint')
      .execute();
    await schema.createIndex('bans_by_account').on('bans').column('account_id').execute();
  },
};
