// Measures what a cluster costs, on loopback. Give any of costs, latency, failures and worlds as arguments: all otherwise.
import { cpus } from 'node:os';
import manyWorlds from './clients/many-worlds.js';
import { costs } from './cluster/costs.js';
import { interruptions, roundTrips } from './cluster/delays.js';
import { onSite } from './cluster/site.js';
import { gameSource, MANY_WORLDS_FLAGS, manyWorldsTable } from './extras/lobby.js';
import { fieldOf, LOADS } from './game/loads.js';

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const head = (...names) => console.log(`\n| ${names.join(' | ')} |\n${'| --- '.repeat(names.length)}|`);
const ms = (value) => `${Math.round(value)} ms`;
const share = (msPerSecond) => `${(msPerSecond / 10).toFixed(1)}%`;

const PARTS = {
  async costs() {
    const [field, many, room] = [fieldOf(500), { ...LOADS.many, worlds: 125 }, { ...LOADS.room, players: 50 }];
    head(
      'Load',
      'Spread',
      'Hz',
      'Worlds',
      'Node',
      'Its main thread',
      'Gateways',
      'NATS',
      'PostgreSQL',
      'kB/s out',
      'kB/s in',
    );
    for (const [load, spread, spectators] of [
      [fieldOf(250), [250]],
      [field, []],
      [field, [500, 0]],
      [field, [499, 1]],
      [field, [250, 250]],
      [many, []],
      [many, [500]],
      [room, [25, 25]],
      [room, [25, 25], 500],
    ]) {
      const { hz, worlds, node, relay, gateways, nats, postgres, toGateways, toHost } = await costs(
        load,
        spread,
        spectators,
      );
      row(
        `${load.worlds} × ${load.players}${spectators ? ` and ${spectators} spectators` : ''}`,
        spread.join(' + ') || 'No cluster',
        hz.toFixed(1),
        ...[[worlds], [node], [relay], gateways, [nats], [postgres]].map((parts) => parts.map(share).join(' + ')),
        ...[toGateways, toHost].map((bytes) => Math.round(bytes / 1000)),
      );
    }
  },
  async latency() {
    head('Input to answer', 'Median', 'p99');
    for (const inTicks of [false, true])
      for (const isCluster of [false, true]) {
        const { median, p99 } = await roundTrips(isCluster, inTicks);
        const way = `${isCluster ? 'Gateway, NATS and host' : 'One server'}${inTicks ? ', at 25 Hz' : ''}`;
        row(way, `${median.toFixed(1)} ms`, `${p99.toFixed(1)} ms`);
      }
  },
  async worlds() {
    const rows = await onSite(gameSource('still'), async ({ start }) => {
      await start('host');
      return manyWorlds(await start('gateway', MANY_WORLDS_FLAGS));
    });
    console.log(`\n${manyWorldsTable(rows)}`);
  },
  async failures() {
    head(
      'Worlds',
      'Host killed',
      'Most play lost',
      'Longest pause of a drain',
      'Longest gap in it',
      'The whole drain',
      'Gateway killed',
    );
    for (const worlds of [10, 100, 200]) {
      const { failover, lost, pause, drain, drainMs, resume } = await interruptions(worlds);
      row(worlds, ...[failover, lost, pause, drain, drainMs, resume].map(ms));
    }
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!wanted.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`Give any of: ${Object.keys(PARTS).join(' ')}`);
  process.exit(1);
}
console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0].model}`);
for (const name of wanted) await PARTS[name]();
