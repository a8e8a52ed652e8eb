import { constants, setPriority } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Stage } from '../harness/processes.js';
import { ABUSES } from './abuses.js';
import { conclude, startServer, until } from './server.js';
import { metric, sdkSession } from './wires.js';

// Plays the 25 Hz arena while others flood, never read, or send a byte a second.
// With --short, the limits are low, the run ends when every abuse has been stopped, and no speed is judged.

const number = (usual) => ({ type: 'string', default: String(usual) });
const { values } = parseArgs({ options: { seconds: number(60), players: number(50), short: { type: 'boolean' } } });
const { short } = values;
const HZ = 25;
const QUIET_SECONDS = 10;
const waitingPasswords = short ? 8 : 512;
const LOW = [
  ...['--no-shed-load', '--half-open-seconds', 8, '--address-connections', 20, '--address-commands-per-second', 20],
  ...['--commands-per-second', 10, '--inputs-per-second', 50, '--bytes-per-second', 50_000],
];

const stage = new Stage();
const { at } = await startServer(stage, {
  flags: ['--idle-seconds', 12, '--max-waiting-passwords', waitingPasswords, ...(short ? LOW : [])],
  // Long replies fill the system's buffers within seconds, where nobody reads them.
  schema: { description: 'A long description. '.repeat(1000) },
});
const owner = await sdkSession(at);
await owner.signIn('mario', 'Its-aMe');
const world = (await owner.run('arena')).id;

async function player(i) {
  const link = i % 2 ? 'udp' : undefined;
  const session = await sdkSession({ ...at, from: `198.51.100.${i % 250}` }, link);
  const seat = await session.join(world);
  const seen = { link, session, seat, frames: 0, skipped: 0, gaps: [] };
  let last = { tick: seat.tick, at: performance.now() };
  seat.onFrame(() => {
    const now = { tick: seat.tick, at: performance.now() };
    seen.frames++;
    seen.skipped += Math.max(0, now.tick - last.tick - 1);
    seen.gaps.push(now.at - last.at);
    last = now;
    seat.control({ x: (i * 397 + now.tick * 7) % 1920, y: (i * 211 + now.tick * 3) % 1080 });
  });
  return seen;
}
const players = await Promise.all(Array.from({ length: Number(values.players) }, (_, i) => player(i)));

/** What the players get until `wait` settles. */
async function measure(title, wait) {
  for (const seen of players) Object.assign(seen, { frames: 0, skipped: 0, gaps: [] });
  const began = performance.now();
  await wait;
  const seconds = (performance.now() - began) / 1000;
  const hz = Math.min(...players.map(({ frames }) => frames)) / seconds;
  const gaps = players.flatMap(({ gaps }) => gaps).sort((a, b) => a - b);
  const [p50, p99, most] = [0.5, 0.99, 1].map((share) => gaps[Math.ceil(share * gaps.length) - 1]?.toFixed(0));
  const skipped = players.reduce((sum, { skipped }) => sum + skipped, 0);
  console.log(
    `${title}, ${seconds.toFixed(0)} s: the slowest of ${players.length} players had ${hz.toFixed(2)} Hz. ` +
      `Between frames: median ${p50} ms, p99 ${p99} ms, longest ${most} ms. Ticks skipped: ${skipped}`,
  );
  return hz;
}
if (!short) await measure('Alone', pause(QUIET_SECONDS * 1000));

const plan = JSON.stringify({ ...at, world, waitingPasswords, restMs: short ? 1000 : 0 });
const abusers = stage.start([process.execPath, fileURLToPath(new URL('abusers.js', import.meta.url)), plan], {
  ipc: true,
});
// They stand for other machines, so they get only the processor time that is left.
if (!short) setPriority(abusers.pid, constants.priority.PRIORITY_LOW);
const outcomes = new Map(Object.keys(ABUSES).map((name) => [name, { stopped: 0, told: 'It reached no limit' }]));
abusers.on('message', ({ name, told }) => {
  const outcome = outcomes.get(name);
  const isRight = ABUSES[name].ends.test(told);
  if (isRight || !outcome.stopped) outcome.told = told;
  if (isRight) outcome.stopped++;
});
const allStopped = () => until(() => [...outcomes.values()].every(({ stopped }) => stopped), 180_000);
const hz = await measure('Under abuse', short ? allStopped() : pause(values.seconds * 1000));

const refusals = await metric(at, 'refusals_total');
const faults = [];
for (const [name, { stopped, told }] of outcomes) {
  const { limit } = ABUSES[name];
  console.log(`${name.padEnd(40)} stopped ${String(stopped).padStart(4)} times: ${told}`);
  // With the usual limits, an abuser that gets little of the processor may stay within them.
  if (short && !stopped) faults.push(`${name}: ${told}`);
  if (short && limit && !refusals[limit]) faults.push(`${name}: no refusal was counted for ${limit}`);
}
console.log('Refusals:', Object.fromEntries(Object.entries(refusals).filter(([, count]) => count)));
players.forEach(({ link, session, seat, frames, skipped }, i) => {
  if (seat.status !== 'playing' || session.sockets.length > 1) faults.push(`Player ${i} lost their connection`);
  if (!frames) faults.push(`Player ${i} had no frame`);
  // A link skips frames for a client that is slow to answer, which on a loaded machine any may be.
  if (skipped && !(short && link)) faults.push(`Player ${i} missed ${skipped} ticks`);
});
if (!short && hz < 0.99 * HZ) faults.push(`A player had only ${hz.toFixed(2)} Hz`);
if (abusers.exitCode !== null) faults.push(`The abusers' process ended:\n${abusers.output}`);
conclude(stage, faults);
