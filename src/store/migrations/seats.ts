import type { ColumnDefinitionBuilder, Kysely, Migration } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export const seatMigration: Migration = {
  async up({ schema }: Kysely<unknown>): Promise<void> {
    await schema
      .createTable('queue_places')
      .addColumn('account_id', 'integer', (column) => column.primaryKey().references('accounts.id').onDelete('cascade'))
      .addColumn('line', 'text', required)
      .addColumn('since', 'bigint', required)
      .addColumn('seen_at', 'bigint', required)
      .execute();
    await schema.alterTable('tokens').addColumn('guest_hash', 'text').execute();
  },
};
