import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { operatorOn } from '../durability/ledger.js';
import { gameFile, sessionOn } from '../rig/servers.js';
import { until } from '../rig/until.js';
import { loadGames, loadOn } from './load.js';
import { clustersForFile } from './rig.js';

const newCluster = clustersForFile();
const LONG = { timeout: 300_000 };

const PAUSED = /paused, because the server cannot reach its database/;
/** Far more than a world that still ticks could give. */
const REFUSALS_IN_ONE_TICK = 30;

/** Two gateways and two hosts under load. `busiest` is a host that has worlds. */
async function loaded(context) {
  const cluster = await newCluster(context, loadGames().flags);
  const hosts = [await cluster.start('h1', 'host')];
  const [h2, ...gateways] = await Promise.all([
    cluster.start('h2', 'host'),
    cluster.start('g1', 'gateway'),
    cluster.start('g2', 'gateway'),
  ]);
  hosts.push(h2);
  const load = await loadOn(cluster, gateways);
  const worldsOn = async ({ name }) => [...(await cluster.owners()).values()].filter((owner) => owner === name).length;
  const [busiest, other] = (await worldsOn(hosts[0])) >= (await worldsOn(h2)) ? hosts : hosts.toReversed();
  const expectNoneDropped = () => expect(load.players.flatMap(({ statuses }) => statuses)).toEqual([]);
  return { ...cluster, ...load, gateways, hosts, busiest, other, worldsOn, expectNoneDropped };
}

function hostsOf({ child }) {
  const children = execFileSync('ps', ['-o', 'pid=', '--ppid', String(child.pid)], { encoding: 'utf8' });
  return children.trim().split(/\s+/).map(Number);
}

/** Stops processes where they stand. The result wakes them. */
function freeze(...pids: number[]) {
  let isFrozen = true;
  const wake = () => {
    if (isFrozen) for (const pid of pids) process.kill(pid, 'SIGCONT');
    isFrozen = false;
  };
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  onTestFinished(wake);
  return wake;
}

test("a killed host's worlds resume on another, with their clients still connected", LONG, async (context) => {
  const { busiest, other, worldsOn, audit, expectNoneDropped } = await loaded(context);
  await busiest.stop();
  await until(async () => (await worldsOn(other)) === 5);
  await audit();
  expectNoneDropped();
});

test("a killed gateway's clients take their seats back through another", LONG, async (context) => {
  const { gateways, players, audit } = await loaded(context);
  const seated = players.map(({ seat }) => seat.player);
  await gateways[0].stop();
  await audit();
  expect(players.map(({ seat }) => seat.player)).toEqual(seated);
  for (const { gateway, statuses } of players)
    expect(statuses).toEqual(gateway === gateways[0] ? ['reconnecting', 'connected'] : []);
});

test(
  'a host that wakes after its lease has gone writes and shows nothing more, and serves again',
  LONG,
  async (context) => {
    const { busiest, other, worldsOn, progress, audit, expectNoneDropped } = await loaded(context);
    const wake = freeze(busiest.child.pid, ...hostsOf(busiest));
    await until(async () => (await worldsOn(other)) === 5);
    await progress();
    wake();
    await until(() => busiest.log().includes('has lost its lease and its worlds'));
    await progress();
    await other.stop();
    await until(async () => (await worldsOn(busiest)) === 5);
    await audit();
    expectNoneDropped();
  },
);

test('a join that was on its way to a world when the node lost it is asked again, and seats', async (context) => {
  const game = gameFile(`import { defineGame, t } from 'tickwell';
    export default defineGame({ id: 'g', name: 'G', seats: { max: 2 }, saved: { count: t.int() }, inputs: { add: {} } })
      .rules({ on: { add() {} } });`);
  const { start, sql } = await newCluster(context, ['--games', game]);
  const node = await start('n1');
  const { id } = await (await operatorOn(node)).run('g');
  const session = await sessionOn(node);
  const wake = freeze(...hostsOf(node));
  const joining = session.join(id);
  await until(async () => (await sql('select from saved_holders')).length);
  await sql('delete from nodes');
  await until(() => node.log().includes('has lost its lease and its worlds'));
  wake();
  expect(await (await joining).send('add')).toEqual({ ok: true });
});

test(
  'play goes on after NATS restarts at once, and after it is away until every link has broken',
  LONG,
  async (context) => {
    const { nats, gateways, progress, audit, expectNoneDropped } = await loaded(context);
    await nats.restart('immediate');
    await progress();
    await nats.stop('immediate');
    await until(() => gateways.every(({ log }) => log().match(/is out of reach/g)?.length >= 3));
    expect(await (await fetch(`${gateways[0].url}/readyz`)).text()).toContain('cannot reach NATS');
    await nats.start();
    await audit();
    expectNoneDropped();
  },
);

test(
  'play goes on after PostgreSQL restarts at once, and pauses while it is away past the leases',
  LONG,
  async (context) => {
    const { postgres, hosts, players, progress, audit, expectNoneDropped } = await loaded(context);
    await postgres.restart('immediate');
    await progress();
    await postgres.stop('immediate');
    const { seat } = players.find(({ game }) => game === 'ticks');
    // An input that came just after the last tick is not answered until the next, so none is waited for here.
    const sends = [];
    const ticksAtRefusals = [];
    await until(() => {
      const note = ({ reason }) => PAUSED.test(reason) && ticksAtRefusals.push(seat.tick);
      sends.push(seat.send('trick').then(note));
      return ticksAtRefusals.filter((tick) => tick === seat.tick).length >= REFUSALS_IN_ONE_TICK;
    });
    await until(() => hosts.every(({ log }) => log().includes('cannot renew its lease')));
    const { tick } = seat;
    expect((await seat.send('trick')).reason).toMatch(PAUSED);
    expect(seat.tick).toBe(tick);
    await postgres.start();
    await Promise.all(sends);
    await audit();
    expectNoneDropped();
  },
);
