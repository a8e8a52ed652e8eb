import { createSocket } from 'node:dgram';
import { type EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

// The system may hand a port that it chose for port 0 to any other socket as soon as it is closed. So a server that
// is to stop and come back takes its ports from below the range that systems choose from.

const FIRST_PORT = 24_100;
const BLOCKS = 300;
const LOOPBACK = '127.0.0.1';

let lastBlock = process.pid;

const isListening = (socket: EventEmitter) =>
  once(socket, 'listening')
    .then(() => true)
    .catch(() => false);

async function isFree(port: number) {
  const sockets = [createServer().listen(port, LOOPBACK), createSocket('udp4').bind(port, LOOPBACK)];
  const listening = await Promise.all(sockets.map(isListening));
  await Promise.all(sockets.map((socket) => new Promise((closed) => socket.close(closed))));
  return listening.every(Boolean);
}

/** Two ports that are this test's until it ends. A listener on the port before them keeps other tests away. */
export async function keptPorts(): Promise<[number, number]> {
  for (let tries = 0; tries < BLOCKS; tries++) {
    const first = FIRST_PORT + 3 * (++lastBlock % BLOCKS);
    const claim = createServer().listen(first, LOOPBACK);
    onTestFinished(() => void claim.close());
    if ((await isListening(claim)) && (await isFree(first + 1)) && (await isFree(first + 2)))
      return [first + 1, first + 2];
  }
  throw new Error(`No ports are free from ${FIRST_PORT} on`);
}
