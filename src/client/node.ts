import { WebSocket as NodeSocket } from 'ws';
import { refusesCertificate } from '../base/certificate-faults.js';
import { udpLinks } from '../link/node/udp-links.js';
import { type ConnectOptions, connectWith } from './connect.js';
import { TickwellError } from './error.js';
import type { Session } from './session/session.js';

// What `tickwell/client` is in Node and Bun. Deno gets index.ts, since `ws` would need more permissions than the network.
// Its types are those of index.ts.

export { TickwellError };

/** By itself, `ws` would keep the process alive for 30 s, waiting for a silent server to answer a close. */
const SOCKET_OPTIONS = { closeTimeout: 2000 };

export async function connect(server: string | URL, options?: ConnectOptions): Promise<Session> {
  let refusal: string | undefined;
  const newWebSocket = (url: URL): WebSocket =>
    new NodeSocket(url, SOCKET_OPTIONS as object).on('error', (error: NodeJS.ErrnoException) => {
      refusal = refusesCertificate(error) ? `The certificate of ${url.host} was refused: ${error.message}` : undefined;
    }) as unknown as WebSocket;
  try {
    return await connectWith({ newWebSocket, linksTo: udpLinks }, server, options);
  } catch (error) {
    if (refusal && error instanceof TickwellError && error.code === 'unreachable') error.message = refusal;
    throw error;
  }
}
