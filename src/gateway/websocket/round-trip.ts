import type { WebSocket } from 'ws';
import type { Clock } from '../../base/clock.js';

/**
 * Measures a WebSocket's round trip for as long as someone looks. Each call of the result gives the last measure, and
 * sends a ping unless one is on its way.
 */
export function roundTripOf(socket: WebSocket, clock: Clock): () => number | undefined {
  let measured: number | undefined;
  let isWaiting = false;
  return () => {
    if (isWaiting) return measured;
    const sentAt = clock.now();
    isWaiting = true;
    socket.once('pong', () => {
      isWaiting = false;
      measured = clock.now() - sentAt;
    });
    socket.ping();
    return measured;
  };
}
