import { once } from 'node:events';
import { createServer } from 'node:http';
import { type Attempt, type Server, type ServerOptions, type SiteUser, startServer } from 'tickwell/server';
import { play } from './live-play.js';
import { readMetrics } from './metrics.js';
import { callRoutes } from './routes.js';

interface Member extends SiteUser {
  readonly paid: boolean;
}

const quiet = { info() {}, warn() {}, error: console.error };

export const start = (data: string, games: string): Promise<Server> =>
  startServer({ data, games: [games], port: 0, httpPort: 0, hosts: 1, stuckMs: 60_000, shedLoad: false, log: quiet });

/** Reports all that a new server from `start` shows. */
export async function survey(server: Server) {
  const routes = await callRoutes(server);
  const played = { websocket: await play(server.url, 'websocket'), udp: await play(server.url, 'udp') };
  return { routes, played, metrics: await readMetrics(server.url) };
}

/** Never called: it is here to be compiled. */
export async function embed(): Promise<number> {
  const http = createServer().listen(0);
  await once(http, 'listening');
  const options: ServerOptions<Member> = {
    http,
    path: '/play',
    signIn: async () => ({ id: 'user-1', name: 'ada', admin: true, paid: true }),
    permit: ({ action, user }: Attempt<Member>) => action !== 'run' || user?.paid || { reject: 'Pay first' },
  };
  const server = await startServer(options);
  await server.send(1, 'proclaim', { motto: 'Hello' });
  const { upgraded } = await server.reload(['games']);
  await server.close();
  return upgraded;
}
