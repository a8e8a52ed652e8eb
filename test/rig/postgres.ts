import { afterAll, onTestFinished, type TestContext } from 'vitest';
import { findPostgres, throwawayPostgres } from '../../scripts/throwaway/postgres.js';
import { cannotRun } from './programs.js';

export { runSql } from '../../scripts/throwaway/postgres.js';

/**
 * One PostgreSQL for a file's tests, which starts when the first asks for it. Call this at the top of the file. The
 * result gives a test an empty database, and the server, which it may stop.
 */
export function postgresForFile() {
  let started: ReturnType<typeof throwawayPostgres> | undefined;
  afterAll(async () => (await started)?.remove());
  return async (context: TestContext, clauses?: string) => {
    if (!started && !findPostgres()) cannotRun(context, 'PostgreSQL is not installed');
    started ??= throwawayPostgres();
    const postgres = await started;
    onTestFinished(() => postgres.start());
    return { postgres, url: await postgres.newDatabase(clauses) };
  };
}
