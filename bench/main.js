// Puts the same game and the same clients on each server, and prints what they cost.
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { EXTRAS } from './extras/index.js';
import { LOADS } from './game/loads.js';
import { chartOf } from './harness/chart.js';
import { findCores } from './harness/processes.js';
import { headlines, ratiosTable, resultsTable, rounded } from './harness/report.js';
import { COLYSEUS_NODE, findNode, installPeers, tickwellFor } from './harness/runtime.js';
import { series } from './harness/series.js';
import { SERVERS } from './harness/servers.js';

const whole = (min, max) => (text) => {
  if (/^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
};

const someOf = (known) => (text) => {
  const all = Object.keys(known);
  const names = text.trim() === 'all' ? all : [...new Set(text.split(',').map((name) => name.trim()))];
  if (names.every((name) => all.includes(name))) return names;
  throw new InvalidArgumentError(`Give "all", or some of these with commas between: ${all.join(', ')}.`);
};

const extrasHelp = Object.entries(EXTRAS).map(([name, { about }]) => `  ${name.padEnd(18)}${about}`);
const flags = new Command('npm run bench --')
  .description('Measure Tickwell beside Colyseus, a CBOR broadcast and two servers with no game.')
  .option('--loads <list>', 'the loads to run', someOf(LOADS), Object.keys(LOADS))
  .option('--servers <list>', 'the servers to run them on', someOf(SERVERS), Object.keys(SERVERS))
  .option('--runs <count>', 'the interleaved runs to take the median of', whole(1, 99), 3)
  .option('--warmup <s>', 'the play before each measurement', whole(0, 600), 8)
  .option('--seconds <s>', 'the length of each measurement', whole(1, 600), 10)
  .addOption(
    new Option('--only <list>', 'run these extras, or "all" of them, in place of the loads')
      .argParser(someOf(EXTRAS))
      .conflicts(['loads', 'chart']),
  )
  .option('--against <dir>', 'another built checkout, for step-cost to compare with')
  .option('--json', 'end with the results as one line of JSON')
  .option('--chart <file>', 'draw the results as SVG')
  .option('--verbose', 'split the CPU time of each run by process and thread')
  .option('--profile <dir>', "write a V8 profile of each server thread's measured window, which slows it")
  .option('--node <path>', `the Node of all servers (default: the first found that is ${COLYSEUS_NODE} or later)`)
  .addHelpText('after', `\nExtras:\n${extrasHelp.join('\n')}`)
  .parse()
  .opts();

function prepare() {
  const node = findNode(flags.node);
  let { servers } = flags;
  if (servers.includes('colyseus') && !node.runsColyseus) {
    console.error(
      `Colyseus is left out: it needs Node ${COLYSEUS_NODE} or later. Put one on PATH, or give --node PATH.`,
    );
    servers = servers.filter((name) => name !== 'colyseus');
  }
  const peers = servers.includes('colyseus') ? `, Colyseus ${installPeers(node)}` : '';
  const cli = servers.includes('tickwell') || flags.only ? tickwellFor(node) : undefined;
  const cores = findCores();
  const pinning = cores ? `server on core ${cores.server}, clients on core ${cores.clients}` : 'no core pinned';
  console.log(`Node ${node.version}${peers}, ${cpus()[0]?.model}, ${pinning}`);
  return { ...flags, servers, node, cli, cores };
}

async function runLoads(settings) {
  const pairs = settings.loads.flatMap((load) =>
    settings.servers
      .filter((name) => SERVERS[name].runs?.(LOADS[load]) ?? true)
      .map((name) => [LOADS[load], SERVERS[name]]),
  );
  if (!pairs.length)
    throw new Error('None of these servers can run these loads. `cbor` runs only `room`, and `lean` has no TLS.');
  const results = await series(pairs, settings);
  console.log(`\nMedians of ${settings.runs} × ${settings.seconds} s, each after ${settings.warmup} s of warm-up:`);
  for (const text of [resultsTable(results), ratiosTable(results)]) if (text) console.log(`\n${text}`);
  if (settings.chart) writeFileSync(settings.chart, chartOf(results));
  return headlines(results);
}

async function runExtras(settings) {
  const figures = {};
  for (const name of settings.only) {
    console.log(`\n${name}: ${EXTRAS[name].about}`);
    figures[name] = await EXTRAS[name].run(settings);
  }
  return figures;
}

for (const stream of [process.stdout, process.stderr]) stream.on('error', () => process.exit(1));

try {
  const figures = await (flags.only ? runExtras : runLoads)(prepare());
  if (flags.json) console.log(JSON.stringify(figures, rounded));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
