// Has many clients watch a list of worlds that keeps changing, beside one who plays.
import { setTimeout as pause } from 'node:timers/promises';
import { PROTOCOL_VERSION, SDK_PATH } from '../../dist/wire/messages/lobby.js';
import { cpuBetween, readCpu } from '../harness/usage.js';
import { gather } from './crowd.js';
import { connectOwner, connectTimer, quantile, runWorlds } from './lobby.js';
import { openSocket } from './socket.js';

const WATCHERS = 200;
const COUNTS = [1000, 9900];
const CHANGE_MS = 200;
const WATCHES = {
  nothing: undefined,
  'a page of 25': { command: 'watchWorldPage', watch: 1, order: 'busiest' },
  'the whole list': { command: 'watchWorlds' },
};

/** It parses nothing, so that the process of the clients does not hold up its own player. */
async function connectWatcher({ url }, tally) {
  const socket = await openSocket(url + SDK_PATH, (data) => {
    tally.bytes += data.length;
    if (data.subarray(0, 14).includes('"world')) tally.notices++;
  });
  const send = (request) => socket.send(JSON.stringify({ id: 1, ...request }));
  send({ command: 'hello', protocol: PROTOCOL_VERSION });
  return send;
}

async function keepChanging(owner, seconds) {
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
    const { id } = await owner.ask('run', { game: 'still' });
    await owner.ask('join', { world: id });
    await pause(CHANGE_MS);
    await owner.ask('kill', { world: id });
  }
}

export default async function worldList(job) {
  const gaps = [];
  const tally = { bytes: 0, notices: 0 };
  const owner = await connectOwner(job);
  await (await connectTimer(job, gaps)).ask('play', { game: 'light' });
  const watchers = await gather(WATCHERS, () => connectWatcher(job, tally));
  const rows = [];
  for (const [i, worlds] of COUNTS.entries()) {
    await runWorlds(owner, worlds - (COUNTS[i - 1] ?? 0));
    await pause(2000);
    for (const [watched, request] of Object.entries(WATCHES)) {
      Object.assign(tally, { bytes: 0, notices: 0 });
      gaps.length = 0;
      const [from, began] = [readCpu(job.group), performance.now()];
      if (request) for (const send of watchers) send({ ...request, on: true });
      await keepChanging(owner, job.seconds);
      const ms = performance.now() - began;
      const gapMs = { p99: quantile(gaps, 0.99), worst: quantile(gaps, 1) };
      const { user, system } = cpuBetween(from, readCpu(job.group), ms);
      const noticesPerSecond = (1000 * tally.notices) / ms;
      rows.push({ worlds, watched, kbPerSecond: tally.bytes / ms, noticesPerSecond, gapMs, core: user + system });
      if (request) for (const send of watchers) send({ ...request, on: false });
      await pause(300);
    }
  }
  return rows;
}
