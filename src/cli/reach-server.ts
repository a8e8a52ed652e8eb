import http from 'node:http';
import https from 'node:https';
import { InvalidArgumentError, Option } from 'commander';
import { refusesCertificate } from '../base/certificate-faults.js';
import type { ConnectOptions } from '../client/connect.js';
import { socketUrl } from '../client/connection/socket.js';
import type { Session } from '../client/session/session.js';
import { DEFAULTS } from '../server/settings/settings.js';

const PROBE_MS = 5000;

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

/** The SDK names a refused certificate, but not a wrong scheme. Asking again shows whether TLS is why nothing answers. */
async function tlsFault(server: string): Promise<string | undefined> {
  const url = new URL('healthz', socketUrl(server).href.replace(/^ws/, 'http'));
  // Node's `fetch` may never settle when a server hangs up at once.
  const faultAt = (protocol: string): Promise<NodeJS.ErrnoException | undefined> =>
    new Promise((resolve) => {
      const { get } = protocol === 'http:' ? http : https;
      const params = { agent: false, signal: AbortSignal.timeout(PROBE_MS) };
      get(url.href.replace(/^\w+:/, protocol), params, (response) => resolve(void response.destroy())).on(
        'error',
        resolve,
      );
    });
  if (url.protocol === 'http:' && !(await faultAt('http:'))) return undefined;
  const fault = await faultAt('https:');
  const isUntrusted = refusesCertificate(fault);
  if (url.protocol === 'http:') return !fault || isUntrusted ? 'speaks TLS. Begin --url with https://' : undefined;
  if (isUntrusted)
    return `has a certificate that is not trusted (${fault?.message.trim()}). NODE_EXTRA_CA_CERTS can name one of your own`;
  return /^(ERR_SSL_|EPROTO$)/.test(String(fault?.code)) ? 'does not speak TLS. Begin --url with http://' : undefined;
}

/** Whether what is sent to a server would leave this machine with no TLS. */
export function isInTheClear(server: string): boolean {
  const { protocol, hostname } = socketUrl(server);
  return protocol === 'ws:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export async function reachServer(url: string, options?: ConnectOptions): Promise<Session> {
  const { connect } = await import('../client/node.js');
  return connect(url, options).catch(async (error) => {
    if (error.code !== 'unreachable') throw error;
    const fault = await tlsFault(url);
    if (fault) throw new Error(`The server at ${url} ${fault}`);
    throw new Error(`No server answers at ${url}. Start one with "tickwell serve", or name another with --url`);
  });
}

export async function checkServed(session: Session, id: string): Promise<void> {
  const served = (await session.games()).map((game) => game.id);
  if (!served.includes(id)) throw new Error(`The server has no game "${id}". It has: ${served.join(', ') || 'none'}`);
}
