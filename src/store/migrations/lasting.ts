import { type ColumnDefinitionBuilder, type Kysely, type Migration, sql } from 'kysely';

type Column = (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder;

const required: Column = (column) => column.notNull();
const serial: Column = (column) => column.primaryKey().autoIncrement();
const flag: Column = (column) => column.notNull().defaultTo(0);
const partOf =
  (table: string): Column =>
  (column) =>
    column.notNull().references(`${table}.id`).onDelete('cascade');

async function extendWorlds(db: Kysely<unknown>): Promise<void> {
  const worlds = db.schema.alterTable('worlds');
  await worlds.addColumn('key', 'text').execute();
  await worlds.addColumn('options', 'blob').execute();
  await worlds.addColumn('maker_id', 'integer').execute();
  await worlds.addColumn('wake_at', 'bigint').execute();
  await worlds.addColumn('summary', 'text').execute();
  for (const name of ['lasting', 'asleep', 'vacant', 'by_guest'])
    await worlds.addColumn(name, 'integer', flag).execute();
  await db.schema
    .createTable('levels')
    .addColumn('world_id', 'integer', partOf('worlds'))
    .addColumn('seq', 'bigint', required)
    .addColumn('level', 'blob', required)
    .addPrimaryKeyConstraint('levels_key', ['world_id', 'seq'])
    .execute();
}

async function addMail({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('mail')
    .addColumn('id', 'integer', serial)
    .addColumn('to_world', 'integer', required)
    .addColumn('from_world', 'integer')
    .addColumn('from_seq', 'bigint')
    .addColumn('kind', 'text', required)
    .addColumn('reason', 'text')
    .addColumn('data', 'blob', required)
    .execute();
  await schema
    .createTable('taken_mail')
    .addColumn('id', 'integer', serial)
    .addColumn('world_id', 'integer', required)
    .addColumn('seq', 'bigint', required)
    .addColumn('letters', 'text', required)
    .execute();
  await schema
    .createTable('transfers')
    .addColumn('account_id', 'integer', partOf('accounts'))
    .addColumn('from_invite', 'text', required)
    .addColumn('to_world', 'integer', required)
    .addColumn('letter_id', 'integer', required)
    .addColumn('created_at', 'bigint', required)
    .addPrimaryKeyConstraint('transfers_key', ['account_id', 'from_invite'])
    .execute();
}

async function addSeatsAndParties({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('kept_seats')
    .addColumn('account_id', 'integer', required)
    .addColumn('world_id', 'integer', required)
    .addColumn('note', 'text', required)
    .addColumn('note_data', 'text')
    .addColumn('changed_at', 'bigint', required)
    .addPrimaryKeyConstraint('kept_seats_key', ['account_id', 'world_id'])
    .execute();
  await schema
    .createTable('parties')
    .addColumn('id', 'integer', serial)
    .addColumn('code', 'text', (column) => column.notNull().unique())
    .addColumn('revision', 'bigint', flag)
    .addColumn('world', 'text')
    .execute();
  await schema
    .createTable('party_members')
    .addColumn('account_id', 'integer', (column) => partOf('accounts')(column).primaryKey())
    .addColumn('party_id', 'integer', partOf('parties'))
    .addColumn('place', 'bigint', required)
    .addColumn('away', 'integer', flag)
    .addColumn('seen_at', 'bigint', required)
    .execute();
}

/** Most are partial, so that a world which sleeps costs no query anything, and one that does not last costs no index. */
const INDEXES = [
  'unique index worlds_by_key on worlds (game, key) where key is not null and (ended_at is null or lasting = 1)',
  'index awake_worlds on worlds (node_id) where ended_at is null and asleep = 0',
  'index worlds_by_alarm on worlds (wake_at) where wake_at is not null',
  'index worlds_by_maker on worlds (maker_id, id) where maker_id is not null and ended_at is null',
  'index worlds_by_guests on worlds (created_at) where by_guest = 1 and ended_at is null',
  'index vacant_worlds on worlds (game, id) where vacant = 1',
  "index listed_sleepers on worlds (id) where asleep = 1 and kind = 'run'",
  'index mail_by_world on mail (to_world, id)',
  'index transfers_by_time on transfers (created_at)',
  'index transfers_by_letter on transfers (letter_id)',
  'index kept_seats_by_world on kept_seats (world_id)',
  'index party_members_by_party on party_members (party_id)',
  'index party_members_by_time on party_members (seen_at)',
];

export const lastingMigration: Migration = {
  async up(db: Kysely<unknown>): Promise<void> {
    await extendWorlds(db);
    await addMail(db);
    await addSeatsAndParties(db);
    await sql`drop index running_worlds`.execute(db);
    for (const index of INDEXES) await sql.raw(`create ${index}`).execute(db);
  },
};
