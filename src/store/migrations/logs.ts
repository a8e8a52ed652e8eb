import { type ColumnDefinitionBuilder, type Kysely, type Migration, sql } from 'kysely';
import { type Database, isPostgres } from '../tables.js';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

/** On SQLite, `autoIncrement` would write one more page in each commit, and the ids of a queue may be used again. */
const queueKey =
  (db: Database) =>
  (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
    isPostgres(db) ? column.primaryKey().autoIncrement() : column.primaryKey();

async function addJournalLog(db: Database): Promise<void> {
  await db.schema.alterTable('journal').addColumn('entries', 'blob').execute();
  await db.schema
    .createTable('journal_log')
    .addColumn('id', 'integer', queueKey(db))
    .addColumn('logged_at', 'bigint', required)
    .addColumn('bundle', 'text', required)
    .addColumn('checksum', 'bigint', required)
    .addColumn('entries', 'blob', required)
    .addColumn('data', 'blob', required)
    .execute();
  // A row that lasts for seconds is not worth compressing, or moving out of its page.
  if (isPostgres(db)) await sql`alter table journal_log set (toast_tuple_target = 8160)`.execute(db);
}

/** Each table's measures, with the sign that makes the best value the lowest. */
const MEASURES = {
  standings: { highest: '-', lowest: '', total: '-' },
  ratings: { rating: '-' },
};
const BAND_SIZE = 512;

/** Triggers also see the rows that go with an account, and those that an operator changes by hand. */
async function noteChanges(db: Database, table: string, measures: Record<string, string>): Promise<void> {
  const run = (text: string): Promise<unknown> => sql.raw(text).execute(db);
  const changesOf = (row: 'old' | 'new', isUpdate: boolean): string[] =>
    Object.entries(measures).map(([measure, sign]) => {
      const isMoved = `where old.${measure} <> new.${measure} or old.game <> new.game or old.account_id <> new.account_id`;
      return `select ${row}.game, '${measure}', ${sign}${row}.${measure}, ${row}.account_id, ${row === 'new' ? 1 : -1}
        ${isUpdate ? isMoved : ''}`;
    });
  const events = {
    insert: changesOf('new', false),
    update: [...changesOf('old', true), ...changesOf('new', true)],
    delete: changesOf('old', false),
  };
  for (const [event, changes] of Object.entries(events)) {
    const name = `${table}_${event}`;
    const trigger = `create trigger ${name} after ${event} on ${table} for each row`;
    const noting = `insert into rank_changes (game, measure, place, account_id, change) ${changes.join(' union all ')}`;
    if (isPostgres(db)) {
      await run(
        `create function ${name}() returns trigger language plpgsql as $$ begin ${noting}; return null; end $$`,
      );
      await run(`${trigger} execute function ${name}()`);
    } else await run(`${trigger} begin ${noting}; end`);
  }
}

async function cutIntoBands(db: Database, table: string, measure: string, sign: string): Promise<void> {
  const numbered = sql.raw(`select game, ${sign}${measure} as place, account_id,
    row_number() over (partition by game order by ${measure} ${sign ? 'desc' : ''}, account_id) - 1 as ahead from ${table}`);
  const size = sql.lit(BAND_SIZE);
  await sql`insert into rank_bands (game, measure, place, account_id, size)
    select game, ${sql.lit(measure)}, case when ahead = 0 then ${-Number.MAX_VALUE} else place end,
      case when ahead = 0 then 0 else account_id end, case when total - ahead < ${size} then total - ahead else ${size} end
    from (${numbered}) as numbered
    join (select game, count(*) as total from ${sql.table(table)} group by game) as totals using (game)
    where ahead % ${size} = 0`.execute(db);
}

async function addRankBands(db: Database): Promise<void> {
  const onBoard = (table: string, key: (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder) =>
    db.schema
      .createTable(table)
      .addColumn('id', 'integer', key)
      .addColumn('game', 'text', required)
      .addColumn('measure', 'text', required)
      .addColumn('place', 'double precision', required)
      .addColumn('account_id', 'integer', required);
  await onBoard('rank_changes', queueKey(db)).addColumn('change', 'integer', required).execute();
  await onBoard('rank_bands', (column) => column.primaryKey().autoIncrement())
    .addColumn('size', 'integer', required)
    .addUniqueConstraint('rank_bands_in_order', ['game', 'measure', 'place', 'account_id'])
    .execute();
  for (const [table, measures] of Object.entries(MEASURES)) {
    await noteChanges(db, table, measures);
    for (const [measure, sign] of Object.entries(measures)) await cutIntoBands(db, table, measure, sign);
  }
}

export const logMigration: Migration = {
  async up(db: Kysely<unknown>): Promise<void> {
    await addJournalLog(db as Database);
    await addRankBands(db as Database);
  },
};
