import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { type ServerOptions, startServer } from '../../src/server/index.js';
import { scratchFolder } from '../support/process/servers.js';

/** A site that echoes each request, with Tickwell under /play. It begins to listen only after Tickwell has started. */
export async function site(options: ServerOptions = {}) {
  const http = createServer(async (request, response) =>
    response.end(`site ${request.method} ${request.url} ${Buffer.concat(await request.toArray())}`.trim()),
  );
  const lines: string[] = [];
  const note = (...parts: (string | undefined)[]) => void lines.push(parts.join('\n'));
  const data = scratchFolder();
  const log = { info: note, warn: note, error: note };
  const server = await startServer({ http, path: '/play', games: ['rps'], data, log, shedLoad: false, ...options });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    await server.close();
    http.close().closeAllConnections();
  });
  return { ...server, http, data, origin: new URL(server.url).origin, log: () => lines.join('\n') };
}

/** A `signIn` that believes the query, as in `?id=7&name=Ada`. */
export function byQuery({ url = '' }: { url?: string }) {
  const query = Object.fromEntries(new URLSearchParams(url.split('?')[1]));
  return query.id ? { ...query, id: query.id, admin: 'admin' in query } : undefined;
}
