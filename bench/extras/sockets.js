// What sockets cost: on each wire, in each thread, and when many open at once.
import { fieldOf, LOADS } from '../game/loads.js';
import { HZ } from '../game/rules.js';
import { fixed, percent, table, times } from '../harness/report.js';
import { runScript } from '../harness/run.js';
import { series } from '../harness/series.js';
import { OVER_UDP, SERVERS, serveArgs } from '../harness/servers.js';

export async function udpCost(settings) {
  // With more clients than these, their own core cannot keep up over UDP.
  const loads = [LOADS.room, fieldOf(500)];
  const results = await series(
    loads.flatMap((load) => [SERVERS.tickwell, OVER_UDP].map((server) => [load, server])),
    settings,
  );
  const figures = {};
  const rows = loads.map(({ name }) => {
    const { tickwell: websocket, [OVER_UDP.name]: udp } = results[name];
    if (udp.offLink) throw new Error(`On ${name}, ${udp.offLink} clients fell back to WebSocket`);
    const both = [websocket.cpuMsPerTick, udp.cpuMsPerTick];
    figures[name] = { websocketMs: both[0], udpMs: both[1] };
    return [name, ...both.map((ms) => fixed(ms, 2)), times(both[1], both[0]), fixed(udp.gapMs.p99, 0)];
  });
  console.log(table(['Load', 'WebSocket, CPU ms a tick', 'UDP', 'Ratio', 'p99 gap ms on UDP'], rows));
  return figures;
}

export async function threads(settings) {
  const flags = ['--gateways', '2', '--hosts', '2'];
  const loads = [LOADS.field, LOADS.many].map((load) => ({ ...load, flags }));
  const results = await series(
    loads.map((load) => [load, SERVERS.tickwell]),
    { ...settings, cores: undefined },
  );
  const sharesOf = ({ name }) =>
    Object.fromEntries(
      Object.entries(results[name].tickwell.threads).map(([thread, { user, system }]) => [
        thread,
        ((user + system) * HZ) / 1000,
      ]),
    );
  const shares = loads.map(sharesOf);
  const names = [...new Set(shares.flatMap(Object.keys))].filter((name) => shares.some((each) => each[name] > 0));
  const rows = names.sort().map((name) => [name, ...shares.map((each) => percent(each[name] ?? 0, 1))]);
  console.log(table(['Process and thread', ...loads.map(({ name }) => name)], rows));
  console.log(`Shares of one core, with ${flags.join(' ')} and no core pinned. Threads of one name are added up.`);
  return Object.fromEntries(loads.map(({ name }, i) => [name, shares[i]]));
}

export async function rush(settings) {
  const args = (_load, folder, cli) => serveArgs(cli, folder);
  const server = { name: 'tickwell', client: 'tickwell', args };
  const figures = await runScript('rush', server, { name: 'rush' }, { ...settings, profile: undefined });
  const { clients, outcomes, seatedMs, links } = figures;
  const counts = (tally) => Object.entries(tally).map(([name, count]) => `${count} ${name}`);
  console.log(`Of ${clients} clients who quick-play arena within 5 s: ${counts(outcomes).join(', ')}.`);
  console.log(
    `From connecting to a seat: ${fixed(seatedMs.p50, 0)} ms at the median, ${fixed(seatedMs.worst, 0)} at most.`,
  );
  console.log(`${settings.seconds} s later they are on: ${counts(links).join(', ')}.`);
  return figures;
}
