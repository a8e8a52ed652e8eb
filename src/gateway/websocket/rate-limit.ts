import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { SocketListener } from '../../link/socket.js';
import type { ClientAddress, Limits } from '../../lobby/limits/limits.js';
import { TELLING_MS } from '../network/connection-limits.js';
import { ConnectionRates, PACKET_BYTES } from '../network/connection-rates.js';
import { FairQueue } from './fair-queue.js';

/**
 * Holds all that a WebSocket sends to the limit on bytes, since no session sees its pings, pongs, fragments and
 * markers. Past that, `cutOff` runs and no more is read. The result passes on to `listener`, in fair turns.
 */
export function limitWebSocketRate(
  socket: WebSocket,
  stream: Duplex,
  from: ClientAddress,
  limits: Limits,
  listener?: SocketListener & { cutOff(reason: string): void },
): SocketListener {
  const fairQueue = new FairQueue(socket);
  const rates = new ConnectionRates(limits, from, ({ message }) => {
    listener?.cutOff(message);
    stream.once(
      'close',
      limits.clock.after(TELLING_MS, () => socket.terminate()),
    );
  });
  const take = (length: number, work: () => void): void =>
    fairQueue.pass(1 + length / 1024, () => rates.bytes(PACKET_BYTES) && work());

  stream.prependListener('data', ({ length }: Buffer) => {
    fairQueue.refill();
    if (!rates.bytes(length)) stream.pause();
  });
  socket.on('pong', () => take(0, () => {}));
  // Pongs would pile up for a client that reads nothing.
  socket.on('ping', (data) => take(0, () => stream.writableLength <= limits.max.maxUnreadBytes && socket.pong(data)));
  socket.on('error', ({ code }: NodeJS.ErrnoException) => {
    if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') limits.count('maxMessageBytes', from);
  });
  return {
    receive: (message) => take(message.length, () => listener?.receive(message)),
    closed: (code, reason) => fairQueue.pass(0, () => listener?.closed(code, reason)),
  };
}
