import { expect, test } from 'vitest';
import { hostsOf } from '../support/process/children.js';
import { freeze } from '../support/process/freeze.js';
import { until } from '../support/until.js';
import { loadGames, loadOn } from './load.js';
import { clustersForFile } from './setup.js';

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
