import { udpLinks } from '../link-node/udp-links.js';
import { type ConnectOptions, connectWith } from './connect.js';
import type { Session } from './session.js';

// What `tickwell/client` is in Node. Its types are those of index.ts.

export { TickwellError } from './error.js';

export function connect(server: string | URL, options?: ConnectOptions): Promise<Session> {
  return connectWith(udpLinks, server, options);
}
