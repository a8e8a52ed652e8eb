import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { UserAnswer, UserRequest } from '../../server/control/user-requests.js';
import { printable } from '../../server/log/console-log.js';
import { DataFolder, FolderInUse } from '../../store/data-folder.js';
import { nameOfUrl } from '../../store/postgres/url.js';
import { askServer, storageOfServer } from '../running-server.js';
import type { Storage } from '../setting-flags.js';

/** How long to wait for a server that is starting or stopping, or for another command that has the folder. */
const PATIENCE_MS = 60_000;
const RETRY_MS = 200;

async function printAnswers(first: UserRequest, handle: (request: UserRequest) => Promise<UserAnswer>): Promise<void> {
  for (let request: UserRequest | undefined = first; request; ) {
    const { lines, warning, next }: UserAnswer = await handle(request);
    if (lines.length) console.log(lines.map(printable).join('\n'));
    if (warning) console.error(printable(`Warning: ${warning}`));
    request = next;
  }
}

/** Gives the way to let go of the folder, or nothing if another process has it. */
function tryLock(folder: DataFolder, { database }: Storage, mayBeNew: boolean): (() => void) | undefined {
  try {
    if (database) return folder.lockUnchanged();
    if (existsSync(folder.database)) return folder.lock();
    folder.lockUnchanged()();
    if (!mayBeNew)
      throw new Error(
        `${folder.path} holds no Tickwell data. Name the server's folder with --data, or its PostgreSQL with --database`,
      );
    const unlock = folder.lock();
    console.error(printable(`Starting a new database in ${folder.path}`));
    return unlock;
  } catch (error) {
    if (error instanceof FolderInUse) return undefined;
    throw error;
  }
}

/**
 * Has an order carried out, by the running server if there is one, and prints the answer. The lock decides which it
 * is, so that no password goes to whatever has taken the port of a server that died.
 */
export async function sendUserRequest(storage: Storage, request: UserRequest): Promise<void> {
  const folder = new DataFolder(storage.data);
  for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
    const unlock = tryLock(folder, storage, request.order === 'add');
    if (unlock) {
      const { handleUserRequest } = await import('../../server/control/user-requests.js');
      const { withOfflineUsers } = await import('../../server/control/offline-users.js');
      const location = storage.database ?? folder.database;
      return withOfflineUsers(location, (users) =>
        printAnswers(request, (next) => handleUserRequest(users, next)),
      ).finally(unlock);
    }
    const running = await storageOfServer(folder);
    if (running && storage.database && running.database !== nameOfUrl(storage.database))
      throw new Error(`The server on ${folder.path} does not use ${nameOfUrl(storage.database)}. Name another --data`);
    if (running) return printAnswers(request, (next) => askServer(folder, 'users', next));
    await sleep(RETRY_MS);
  }
  throw new Error(`Another process has ${folder.path} open, and no server there answers`);
}
