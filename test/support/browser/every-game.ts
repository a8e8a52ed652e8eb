import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { startBank } from '../../../examples/cards/bank/server.js';
import { packagePath } from '../../../src/base/package-paths.js';
import { apiOf } from '../clients/api.js';
import { keptPorts } from '../process/ports.js';
import { scratchFolder, serverProcess, tickwell } from '../process/servers.js';
import { until } from '../until.js';

const BUILT_IN = ['rps', 'rps-duel', 'snake', 'snake-pit', 'arena', 'arena-open'];
export const GAMES = [...BUILT_IN, 'thirty-one', 'shooter', 'tumbler', 'fresh'];

/** A server with the built-in games, the examples, and the project `fresh` as `tickwell new` makes it. */
export async function serverOfEveryGame(...flags: string[]) {
  const bank = await startBank((await keptPorts())[0]);
  vi.stubEnv('BANK_URL', bank.url);
  onTestFinished(() => void bank.close());
  const project = join(scratchFolder(), 'fresh');
  expect((await tickwell('new', project, '--no-install').exited).code).toBe(0);
  const examples = ['cards', 'shooter', 'physics'].map((name) => packagePath(`examples/${name}`));
  const server = await serverProcess('--games', [...BUILT_IN, ...examples, project].join(), '--hosts', '1', ...flags);
  await tickwell('users', 'role', 'mario', 'admin', '--data', server.data).exited;
  const { token } = (await apiOf(server)('POST /sessions', { name: 'mario', password: 'Its-aMe' })).body;
  const admin = apiOf(server, token);

  const sessions = async () => (await admin('GET /admin/nodes')).body[0].sessions.items;
  const inspect = async (world: number) => (await admin(`GET /admin/worlds/${world}`)).body;
  /** Waits until the game has a world with a person in it. */
  const worldOf = (game: string) =>
    until(async () => {
      const worlds = (await admin('GET /admin/worlds')).body.items;
      const world = worlds.find((each) => each.game === game && each.players)?.id;
      return world && (await peopleIn(world)).length && world;
    });
  /** The people in a world. One who left and joined again would have another player number. */
  const peopleIn = async (world: number) =>
    (await inspect(world)).players.items
      .filter(({ account }) => account > 0)
      .map(({ player, account, connected }) => ({ player, account, connected }));
  return { server, admin, sessions, inspect, worldOf, peopleIn };
}
