import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';

/** The path of a system program. Without it the test is skipped and says so, or with CI=true, fails. */
export function needProgram(context: TestContext, ...names: string[]): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return path ?? cannotRun(context, `${names[0]} is not installed`);
}

/** Skips a test that this machine cannot run, or with CI=true, fails it. */
export function cannotRun(context: TestContext, why: string): never {
  if (process.env.CI === 'true') throw new Error(`${why}, and with CI=true this test must run`);
  return skipAloud(context, why);
}

/** Skips a test, and says why whatever the reporter. */
export function skipAloud(context: TestContext, why: string): never {
  process.stderr.write(`SKIPPED "${context.task.name}": ${why}\n`);
  return context.skip(why);
}
