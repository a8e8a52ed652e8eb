import { fixed, percent } from '../harness/report.js';
import { runScript } from '../harness/run.js';
import { SERVERS } from '../harness/servers.js';

const COUNT = 10_000;
/** What the rush of arrivals left behind has this long to be collected and written, before the measurement. */
const SETTLE_SECONDS = 50;

async function hold(idle, settings) {
  const load = { name: `idle-${idle}`, idle, count: COUNT, builtIn: 'rps' };
  const unprofiled = { ...settings, warmup: Math.max(settings.warmup, SETTLE_SECONDS), profile: undefined };
  const { core, before, after, worlds } = await runScript('idle', SERVERS.tickwell, load, unprofiled);
  const wanted = idle === 'connections' ? 0 : COUNT;
  if (worlds !== wanted) throw new Error(`The server holds ${worlds} worlds, not ${wanted}`);
  return { core, rssKbEach: ((after.rssMb - before.rssMb) * 1024) / COUNT, rssMb: after.rssMb };
}

const describe = ({ core, rssKbEach, rssMb }) =>
  `${percent(core, 1)} of a core; ${fixed(rssKbEach, 1)} KB of RSS each, and ${fixed(rssMb, 0)} MB in all`;

export async function idleConnections(settings) {
  const figures = await hold('connections', settings);
  console.log(`Guests in no world, who ping as the SDK does: ${describe(figures)}`);
  return figures;
}

export async function idleWorlds(settings) {
  const empty = await hold('worlds', settings);
  console.log(`With nobody connected: ${describe(empty)}`);
  const seated = await hold('players', settings);
  console.log(`With a silent player in each, who pings as the SDK does: ${describe(seated)}`);
  return { empty, seated };
}
