import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { printable } from '../../server/log/console-log.js';
import { DataFolder } from '../../store/data-folder.js';
import { backUp } from '../../store/sqlite/backup.js';
import { storageOfServer } from '../running-server.js';
import { type Storage, storageOf, withStorage } from '../setting-flags.js';

const USE_PG_DUMP =
  'Back that up with pg_dump, and restore it with pg_restore. The data folder holds nothing else to keep';

async function backup(target: string, { data, database }: Storage): Promise<void> {
  const [from, to] = [new DataFolder(data), new DataFolder(target)];
  // A folder whose data was moved to PostgreSQL still has its old SQLite file.
  if (database || (await storageOfServer(from))?.database)
    throw new Error(`The server keeps its data in PostgreSQL. ${USE_PG_DUMP}`);
  if (!existsSync(from.database))
    throw new Error(
      `${from.path} holds no Tickwell data. Name the server's folder with --data. If it uses PostgreSQL, run pg_dump instead`,
    );
  const { accounts, runningWorlds, scores, bytes } = backUp(from, to);
  const size = `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  console.log(
    printable(
      `Backed up to ${to.path}: ${size}. Accounts: ${accounts}. Running worlds: ${runningWorlds}. Scores: ${scores}`,
    ),
  );
}

export function addBackupCommand(program: Command): void {
  withStorage(program.command('backup'))
    .description('copy the data to a new data folder, whether or not the server runs')
    .argument('<folder>', 'a folder that does not exist yet')
    .action((target: string, _flags: object, command: Command) => backup(target, storageOf(command)));
}
