import { type Kysely, type Migration, sql } from 'kysely';

export const clusterMigration: Migration = {
  async up({ schema }: Kysely<unknown>): Promise<void> {
    await schema
      .createTable('nodes')
      .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
      .addColumn('status', 'text', (column) => column.notNull())
      .addColumn('expires_at', 'bigint', (column) => column.notNull())
      .execute();
    await schema
      .alterTable('worlds')
      .addColumn('node_id', 'integer', (column) => column.references('nodes.id').onDelete('set null'))
      .execute();
    await schema
      .alterTable('worlds')
      .addColumn('fence', 'bigint', (column) => column.notNull().defaultTo(0))
      .execute();
    await schema.createIndex('worlds_by_node').on('worlds').column('node_id').execute();
    await schema
      .createIndex('running_worlds')
      .on('worlds')
      .column('node_id')
      .where(sql.ref('ended_at'), 'is', null)
      .execute();
    await schema.createIndex('worlds_by_invite').on('worlds').column('invite').execute();
    await schema
      .alterTable('bundles')
      .addColumn('served_at', 'bigint', (column) => column.notNull().defaultTo(0))
      .execute();
    await schema
      .createTable('saved_holders')
      .addColumn('account_id', 'integer', (column) => column.notNull().references('accounts.id').onDelete('cascade'))
      .addColumn('game', 'text', (column) => column.notNull())
      .addColumn('world_id', 'integer', (column) => column.notNull())
      .addColumn('turn', 'bigint', (column) => column.notNull())
      .addPrimaryKeyConstraint('saved_holders_key', ['account_id', 'game'])
      .execute();
  },
};
