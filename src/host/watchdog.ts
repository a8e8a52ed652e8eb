import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { NOTICE_FD, type WatchdogNotice, type WatchdogSettings } from './protocol/watchdog.js';

// A thread of the host process, which goes on running when the game's code never returns.

const POLL_MS = 50;

const { limits, activity, parent } = workerData as WatchdogSettings;
const memoryLimit = limits.memoryMb * 2 ** 20;

let lastCount = -1;
let polls = 0;
let memoryAtStart = 0;

function tell(notice: WatchdogNotice): void {
  try {
    writeSync(NOTICE_FD, `${JSON.stringify(notice)}\n`);
  } catch {
    process.kill(process.pid, 'SIGKILL');
  }
}

function kill(notice: WatchdogNotice): void {
  tell(notice);
  process.kill(process.pid, 'SIGKILL');
}

setInterval(() => {
  if (process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
  const count = Atomics.load(activity, 0);
  const world = Atomics.load(activity, 1);
  const memory = process.memoryUsage.rss();
  if (count !== lastCount) {
    lastCount = count;
    polls = 0;
    memoryAtStart = memory;
    // Polls are counted rather than time, so that a frozen or starved process is not taken for a stuck world.
  } else if (++polls === 1 && world) tell({ event: 'slow', world });
  if (memory > memoryLimit) kill({ event: 'memory', world });
  // Near the limit, any world can be slow for the garbage collector's sake.
  if (polls * POLL_MS >= limits.stuckMs) kill({ event: memoryAtStart > memoryLimit / 2 ? 'memory' : 'stuck', world });
}, POLL_MS);
