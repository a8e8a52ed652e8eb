import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Limits } from '../lobby/limits.js';
import type { ClientAddress } from '../lobby/session.js';
import { Allowance, PACKET_BYTES } from './allowance.js';
import { TELLING_MS } from './door.js';

/**
 * Holds all that a WebSocket sends to the limit on bytes, since no session sees its pings, pongs, fragments and
 * markers. Past that, `cutOff` runs and no more is read. The result counts a message, and says whether to take it.
 */
export function meterWebSocket(
  socket: WebSocket,
  stream: Duplex,
  from: ClientAddress,
  limits: Limits,
  cutOff: (reason: string) => void,
): () => boolean {
  const allowance = new Allowance(limits, from, ({ message }) => {
    cutOff(message);
    stream.once(
      'close',
      limits.clock.after(TELLING_MS, () => socket.terminate()),
    );
  });
  const admitsFrame = (): boolean => allowance.bytes(PACKET_BYTES);
  stream.on('data', ({ length }: Buffer) => allowance.bytes(length) || stream.pause());
  socket.on('pong', admitsFrame);
  // Pongs would pile up for a client that reads nothing.
  socket.on(
    'ping',
    (data) => admitsFrame() && stream.writableLength <= limits.most.maxUnreadBytes && socket.pong(data),
  );
  socket.on('error', ({ code }: NodeJS.ErrnoException) => {
    if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') limits.count('maxMessageBytes', from);
  });
  return admitsFrame;
}
