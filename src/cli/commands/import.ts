import type { Command } from 'commander';
import { DataFolder } from '../../store/data-folder.js';
import { nameOfUrl } from '../../store/postgres/url.js';
import { type Storage, storageOf, withStorage } from '../setting-flags.js';

async function run({ data, database }: Storage): Promise<void> {
  if (!database) throw new Error('Name the PostgreSQL database to import into with --database');
  const { importFolder } = await import('../../store/postgres/import.js');
  const folder = new DataFolder(data);
  const { rows, warning } = await importFolder(folder, database);
  if (warning) console.error(`Warning: ${warning}`);
  const width = Math.max(...Array.from(rows.keys(), (table) => table.length));
  for (const [table, count] of rows) console.log(`${table.padEnd(width)}  ${count}`);
  console.log(`Imported ${folder.path} into ${nameOfUrl(database)}. From now on, start the server with --database`);
}

export function addImportCommand(program: Command): void {
  withStorage(program.command('import'))
    .description("copy a stopped server's data folder into an empty PostgreSQL database")
    .action((_flags: object, command: Command) => run(storageOf(command)));
}
