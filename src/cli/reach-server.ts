import { InvalidArgumentError, Option } from 'commander';
import type { ConnectOptions } from '../client/connect.js';
import type { Session } from '../client/session.js';
import { socketUrl } from '../client/socket.js';
import { DEFAULTS } from '../server/settings.js';

function serverUrl(text: string): string {
  try {
    socketUrl(text);
    return text;
  } catch {}
  throw new InvalidArgumentError("It must be the address of a server's pages, such as http://127.0.0.1:8080.");
}

export function urlOption(): Option {
  return new Option('--url <url>', "the address of the server's pages")
    .argParser(serverUrl)
    .default(`http://${DEFAULTS.host}:${DEFAULTS.httpPort}`);
}

export async function reachServer(url: string, options?: ConnectOptions): Promise<Session> {
  const { connect } = await import('../client/node.js');
  return connect(url, options).catch((error) => {
    if (error.code !== 'unreachable') throw error;
    throw new Error(`No server answers at ${url}. Start one with "tickwell serve", or name another with --url`);
  });
}

export async function checkServed(session: Session, id: string): Promise<void> {
  const served = (await session.games()).map((game) => game.id);
  if (!served.includes(id)) throw new Error(`The server has no game "${id}". It has: ${served.join(', ') || 'none'}`);
}
