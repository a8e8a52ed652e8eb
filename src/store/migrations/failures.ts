import type { ColumnDefinitionBuilder, Kysely, Migration } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export const failureMigration: Migration = {
  async up({ schema }: Kysely<unknown>): Promise<void> {
    await schema.alterTable('worlds').addColumn('condition', 'text').execute();
    await schema
      .createTable('failures')
      .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
      .addColumn('world_id', 'integer', (column) => column.notNull().references('worlds.id').onDelete('cascade'))
      .addColumn('key', 'text', required)
      .addColumn('rule', 'text', required)
      .addColumn('outcome', 'text', required)
      .addColumn('message', 'text', required)
      .addColumn('stack', 'text', required)
      .addColumn('count', 'bigint', required)
      .addColumn('first_at', 'bigint', required)
      .addColumn('last_at', 'bigint', required)
      .addColumn('seq', 'bigint')
      .addColumn('steps', 'blob')
      .addUniqueConstraint('failures_by_world', ['world_id', 'key'])
      .execute();
    await schema.createIndex('failures_by_time').on('failures').column('last_at').execute();
  },
};
