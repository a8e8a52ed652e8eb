import { Socket } from 'node:net';
import type { HandedSocket } from '../gateway/workers/messages.js';
import { PIPE_FD, type WorkerSettings } from './socket-worker/settings.js';
import { buildWorker } from './socket-worker/worker.js';

// The entry point of a socket worker. Its first message is its settings, and each later one comes with a socket.

// A terminal sends these to the whole process group. The server decides when its workers stop.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

/** An orderly exit would wait for the WebRTC library's threads, and keep the ports from the next server. */
const exit = (): void => void process.kill(process.pid, 'SIGKILL');

process.on('disconnect', exit);
process.once('message', (settings: WorkerSettings) => {
  const ready = buildWorker(settings, new Socket({ fd: PIPE_FD }), exit);
  process.on('message', (message: HandedSocket, handle) => void ready.then((sockets) => sockets.take(message, handle)));
});
