import type { WebSocket } from 'ws';
import type { Clock } from '../../base/clock.js';

/** Pings pile up behind a large state, and a client on `ws` closes its socket when it is handed over 60 at once. */
export const MAX_UNANSWERED_PINGS = 4;

/** The result sends a ping, unless too many are unanswered. One pong may answer several. */
export function boundedPing(socket: WebSocket): () => void {
  let unanswered = 0;
  return () => {
    if (unanswered === MAX_UNANSWERED_PINGS) return;
    if (!unanswered++) socket.once('pong', () => (unanswered = 0));
    socket.ping();
  };
}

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
