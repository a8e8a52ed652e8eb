import { sql } from 'kysely';
import type { Database } from '../tables.js';

/** `tickwell replay` reads older data without migrating it, and so may find a table missing. */
export async function hasMigration(db: Database, name: string): Promise<boolean> {
  return (await sql`select 1 from kysely_migration where name = ${name}`.execute(db)).rows.length > 0;
}
