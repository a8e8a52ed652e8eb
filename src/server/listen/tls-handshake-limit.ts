import type { Socket } from 'node:net';
import type { Server as TlsServer } from 'node:tls';
import type { Clock } from '../../base/clock.js';

export const HANDSHAKE_MS = 10_000;
/** Past this, the oldest handshake gives way, so that clients who stall cannot keep others out. */
export const MAX_HANDSHAKES = 4096;

/** A secured socket does not lead back to the one beneath it, but has the same two ends. */
const endsOf = ({ localAddress, remoteAddress, remotePort }: Socket): string =>
  `${localAddress} ${remoteAddress} ${remotePort}`;

/** Bounds a server's TLS handshakes in time and in number. The result ends those that are under way. */
export function boundHandshakes(server: TlsServer, clock: Clock, max = MAX_HANDSHAKES): () => void {
  const pending = new Map<string, { forget(): void; end(): void }>();
  server.on('connection', (socket: Socket) => {
    const ends = endsOf(socket);
    const forget = (): void => {
      cancel();
      if (pending.get(ends)?.forget === forget) pending.delete(ends);
    };
    const end = (): void => {
      forget();
      socket.destroy();
    };
    const cancel = clock.after(HANDSHAKE_MS, end);
    socket.once('close', forget);
    pending.get(ends)?.end();
    pending.set(ends, { forget, end });
    if (pending.size > max) pending.values().next().value?.end();
  });
  server.prependListener('secureConnection', (socket) => pending.get(endsOf(socket))?.forget());
  server.on('tlsClientError', (_error, socket) => socket.destroy());
  return () => {
    for (const { end } of pending.values()) end();
  };
}
