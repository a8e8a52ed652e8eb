import { Command } from 'commander';
import { VERSION } from '../server/package.js';
import { addBackupCommand } from './backup.js';
import { addBotsCommand } from './bots.js';
import { addControlCommands } from './control.js';
import { addDevCommand } from './dev.js';
import { addImportCommand } from './import.js';
import { addNewCommand } from './new.js';
import { addPlayCommand } from './play.js';
import { addReplayCommand } from './replay.js';
import { addServeCommand } from './serve.js';
import { addUsersCommands } from './users.js';

export const program = new Command('tickwell')
  .description('An authoritative multiplayer game server')
  .version(VERSION)
  .configureOutput({
    outputError: (text, write) =>
      write(
        `tickwell: ${text
          .replace(/^error: /, '')
          // What follows a misspelt flag's = may be a secret.
          .replace(/^(unknown option '[^=']*)=[\s\S]*'/, "$1'")
          .trim()
          .replaceAll('\n', ' ')}\n`,
      ),
  });

addNewCommand(program);
addDevCommand(program);
addServeCommand(program);
addPlayCommand(program);
addBotsCommand(program);
addControlCommands(program);
addUsersCommands(program);
addBackupCommand(program);
addReplayCommand(program);
addImportCommand(program);
