import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The same from `src/` as from `dist/`. */
const root = new URL('../../', import.meta.url);

const packageUrl = (path: string): URL => new URL(path, root);
export const packagePath = (path: string): string => fileURLToPath(packageUrl(path));

export const VERSION: string = JSON.parse(readFileSync(packageUrl('package.json'), 'utf8')).version;
export const STORE_WORKER = packageUrl('dist/store/worker.js');
export const HOST_ENTRY = packageUrl('dist/host/main.js');
export const SOCKET_WORKER = packageUrl('dist/server/socket-worker.js');
export const UDP_READER = packageUrl('dist/gateway/datagram/udp-reader-thread.js');
