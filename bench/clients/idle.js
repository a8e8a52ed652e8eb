// Clients that do nothing but what the SDK does by itself. `load.idle` says what to hold.
import { setTimeout as pause } from 'node:timers/promises';
import { cpuBetween, readCpu, readMemory } from '../harness/usage.js';
import { gather } from './crowd.js';
import { connectGuest } from './tickwell.js';

const HOLD = {
  connections: (job) => gather(job.load.count, () => connectGuest(job)),

  /** Worlds that an account has started, which live on with nobody in them. */
  async worlds(job, first) {
    await first.ask('register', { name: 'benchmark', password: 'benchmark-password' });
    await gather(job.load.count, () => first.ask('run', { game: job.load.builtIn }));
  },

  async players(job) {
    const guests = await HOLD.connections(job);
    await gather(guests.length, (index) => guests[index].ask('play', { game: job.load.builtIn }));
  },
};

export default async function idle(job) {
  const first = await connectGuest(job);
  await pause(1000);
  const before = readMemory(job.group);
  await HOLD[job.load.idle](job, first);
  await pause(job.warmup * 1000);
  const from = readCpu(job.group);
  const start = performance.now();
  await pause(job.seconds * 1000);
  const { user, system } = cpuBetween(from, readCpu(job.group), performance.now() - start);
  const after = readMemory(job.group);
  return { core: user + system, before, after, worlds: (await first.ask('worlds', {})).length };
}
