import { askServer } from '../../src/cli/running-server.js';
import { DataFolder } from '../../src/store/data-folder.js';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { serverHere } from '../support/process/servers.js';

/** A server on which mario is an admin. `admin` calls its API as him, and `order` as `tickwell users` does. */
export async function serverWithAdmin(...[settings, clock]: Parameters<typeof serverHere>) {
  const server = await serverHere({ games: [RANKED_GAMES], hosts: 1, ...settings }, clock);
  await server.setRole('mario', 'admin');
  const { token } = (await apiOf(server)('POST /sessions', { name: 'mario', password: 'Its-aMe' })).body;
  const order = (given: object) =>
    askServer<{ lines: string[]; warning?: string }>(new DataFolder(server.data), 'users', given);
  return { server, admin: apiOf(server, token), order };
}
