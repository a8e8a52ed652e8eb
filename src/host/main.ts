import { performance } from 'node:perf_hooks';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { every, systemClock } from '../base/clock.js';
import { stackOf } from '../base/errors.js';
import { ownWorkFlag } from '../world/engine/own-work.js';
import { Host } from './host.js';
import { type CommandBatch, LOAD_REPORT_MS } from './protocol/messages.js';
import type { HostLimits, WatchdogSettings } from './protocol/watchdog.js';

// The entry point of a host process.

/** Batches that the server has not yet read. Past this, worlds skip ticks. */
const MAX_UNSENT_BATCHES = 16;

// The engine's frames can fill the usual ten, and leave the author's own line out.
Error.stackTraceLimit = 30;

const limits: HostLimits = JSON.parse(process.argv[2]);
// The server names itself, since it may be dead by now, and `process.ppid` some other process.
const parent = Number(process.argv[3]);
const activity = new Int32Array(new SharedArrayBuffer(8));
const settings: WatchdogSettings = { limits, activity, ownWorkFlag, parent };
const watchdog = new Worker(new URL('./watchdog.js', import.meta.url), { workerData: settings, execArgv: [] });
// Without it, a stuck world would stop this host for ever. The server brings the worlds back on another.
watchdog.on('error', (error) => {
  console.error(`A host's watchdog failed: ${stackOf(error)}`);
  process.exit(1);
});

function working(world: number): void {
  activity[1] = world;
  activity[0]++;
}

let unsent = 0;
const host = new Host({
  clock: systemClock,
  maxRows: limits.maxRows,
  keepsDropped: limits.keepsDropped,
  working,
  send(batch) {
    unsent++;
    process.send?.(batch, undefined, {}, () => unsent--);
  },
  isCongested: () => unsent > MAX_UNSENT_BATCHES,
  importGame: async (path) => (await import(pathToFileURL(path).href)).default,
});

every(systemClock, Math.min(250, limits.stuckMs / 4), () => working(0));
let measured = performance.eventLoopUtilization();
every(systemClock, LOAD_REPORT_MS, () => {
  host.reportLoad(performance.eventLoopUtilization(measured).utilization);
  measured = performance.eventLoopUtilization();
});
process.on('message', (batch) => host.receive(batch as CommandBatch));
process.on('disconnect', () => process.exit());
// A terminal sends these to the whole process group. The server decides when its hosts stop.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
// Rules run inside a try, so this is a game's stray timer or promise, or a fault of the host's own. The stack says which.
process.on('uncaughtException', (error) =>
  console.error(`Uncaught in a host, by a game's timer or promise or by Tickwell itself: ${stackOf(error)}`),
);
