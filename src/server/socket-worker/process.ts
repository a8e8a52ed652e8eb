import { fork, type SendHandle } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { SOCKET_WORKER } from '../../base/package-paths.js';
import { leanFlags } from '../../base/v8-flags.js';
import type { WorkerProcess } from '../../gateway/workers/lobby-end/worker-client.js';
import { PIPE_FD, type WorkerSettings } from './settings.js';

/** What a link sends lives until its ack, three ticks later. With less, that outlives two collections and grows old. */
const SEMI_SPACE_MB = 4;

type WithHandle = Socket & { _handle: (SendHandle & { readStop(): void }) | null };

export function startWorker(settings: WorkerSettings): WorkerProcess {
  const child = fork(SOCKET_WORKER, {
    serialization: 'advanced',
    execArgv: leanFlags(SEMI_SPACE_MB),
    stdio: ['ignore', 'inherit', 'inherit', 'ipc', 'overlapped'],
  });
  // A send to a worker that has died, or a failure to start one, is followed by `close`.
  child.on('error', () => {});
  child.send(settings);
  return {
    pid: child.pid,
    stream: child.stdio[PIPE_FD] as Duplex,
    // The bare handle, as Node's own cluster sends it: a socket would go on reading here, and be read at once there.
    hand(message, socket) {
      const handle = (socket as WithHandle)._handle;
      handle?.readStop();
      if (handle) child.send(message, handle, (error) => error && socket.destroy());
    },
    kill: () => void child.kill('SIGKILL'),
    exited: new Promise((resolve) => child.on('close', (code, signal) => resolve(signal ?? `exit code ${code}`))),
  };
}
