import type { ColumnDefinitionBuilder, Kysely, Migration } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

/** Neither table has a foreign key to accounts, since their rows must outlast one. */
export const playerMigration: Migration = {
  async up({ schema }: Kysely<unknown>): Promise<void> {
    await schema
      .alterTable('worlds')
      .addColumn('names_listed', 'integer', (column) => column.notNull().defaultTo(0))
      .execute();
    await schema
      .createTable('player_names')
      .addColumn('world_id', 'integer', required)
      .addColumn('account_id', 'integer', required)
      .addColumn('name', 'text', required)
      .addColumn('seq', 'bigint', required)
      .addPrimaryKeyConstraint('player_names_key', ['world_id', 'account_id', 'name'])
      .execute();
    await schema.createIndex('player_names_by_seq').on('player_names').columns(['world_id', 'seq']).execute();
    await schema
      .createTable('last_ratings')
      .addColumn('account_id', 'integer', required)
      .addColumn('game', 'text', required)
      .addColumn('rating', 'double precision', required)
      .addColumn('deleted_at', 'bigint', required)
      .addPrimaryKeyConstraint('last_ratings_key', ['account_id', 'game'])
      .execute();
    await schema.createIndex('last_ratings_by_time').on('last_ratings').column('deleted_at').execute();
  },
};
