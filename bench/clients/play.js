// One measurement. Most clients are counters, which decode nothing. A few are checkers, on the server's real client.
import { setTimeout as pause } from 'node:timers/promises';
import { SENDS_PER_SECOND } from '../game/loads.js';
import { faultsOf } from '../game/truth.js';
import { startProfiles, stopProfiles } from '../harness/profiles.js';
import { cpuBetween, readCpu, readMemory } from '../harness/usage.js';
import { gather, keepSlipping, steerAll } from './crowd.js';
import { Tally } from './tally.js';

const CHECKERS = 4;
/** Reading the server's CPU time holds the clients up, and the gaps which that makes are not the server's. */
const OWN_STALL_MS = 200;

async function check(checkers, load) {
  const faults = [];
  let meanRadius = 0;
  for (const checker of checkers) {
    const { held, truth } = await checker.freeze();
    faults.push(...faultsOf(held, truth, load));
    meanRadius += truth.meanRadius / checkers.length;
  }
  return { faults, meanRadius };
}

export default async function play(job) {
  const { load, group, profile } = job;
  const { counter, checker } = await import(`./${job.client}.js`);
  const count = load.worlds * load.players;
  const tally = new Tally();
  const checkers = [];
  const meters = [];
  const spacing = Math.max(2, Math.ceil(count / CHECKERS));
  // A busy Node accepts one connection in each turn of its loop, so all connect before any joins or moves.
  const clients = await gather(count, async (index) => {
    const meter = tally.meter();
    const isChecker = index % spacing === 0;
    const client = await (isChecker ? checker : counter)(job, meter);
    if (isChecker) checkers.push(client);
    else meters.push(meter);
    return client;
  });
  const worlds = new Set(await gather(count, (index) => clients[index].join?.())).size;
  const joinSeconds = process.uptime();
  if (job.hasState && worlds !== load.worlds)
    throw new Error(`The clients are in ${worlds} worlds, not ${load.worlds}`);

  const stopSteering = steerAll(clients, load, tally);
  const stopSlipping = load.throwsPerSecond && keepSlipping(clients[1], load.throwsPerSecond);
  const slippingSince = performance.now();
  await pause(job.warmup * 1000);
  if (profile) await startProfiles(profile);

  // Both ends of the window come just after a tick, so that it holds whole ticks even on a slow server.
  const mark = async () => ({
    ticks: await checkers[0].ticks(checkers),
    at: performance.now(),
    cpu: readCpu(group),
    own: process.cpuUsage(),
  });
  const from = await mark();
  tally.reset();
  await pause(OWN_STALL_MS);
  tally.forgetGaps();
  await pause(job.seconds * 1000 - OWN_STALL_MS);
  let to = await mark();
  while (to.ticks === from.ticks) to = await mark();

  const ticks = to.ticks - from.ticks;
  const seconds = (to.at - from.at) / 1000;
  const { user, system, threads } = cpuBetween(from.cpu, to.cpu, ticks);
  const result = {
    cpuMsPerTick: user + system,
    bytesPerClientTick: tally.bytes / meters.length / ticks,
    hz: ticks / seconds,
    userMsPerTick: user,
    systemMsPerTick: system,
    framesPerSecond: tally.frames / meters.length / seconds,
    gapMs: tally.gaps.summary(),
    decodeMs: tally.decoding.summary(),
    serverCore: ((user + system) * ticks) / 1000 / seconds,
    clientCore: (to.own.user + to.own.system - from.own.user - from.own.system) / 1e6 / seconds,
    sentShare: tally.sends / (count * SENDS_PER_SECOND * seconds),
    starved: meters.filter(({ lastFrameAt }) => lastFrameAt < from.at).length,
    offLink: clients.filter((client) => client.isOffLink?.()).length,
    joinSeconds,
    threads,
    ...readMemory(group),
  };
  if (profile) await stopProfiles(profile);
  if (stopSlipping) {
    const metrics = await (await fetch(`${job.url}/metrics`)).text();
    const undone = Number(/^tickwell_undone_steps_total\S* (\d+)/m.exec(metrics)[1]);
    result.undonePerSecond = (1000 * undone) / (performance.now() - slippingSince);
    stopSlipping();
  }
  const checked = job.hasState ? await check(checkers, load) : { faults: [] };
  stopSteering();
  return { ...result, ...checked };
}
