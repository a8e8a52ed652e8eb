import { once } from 'node:events';
import { connect as connectTcp, createServer } from 'node:net';
import { connect as connectNats } from '@nats-io/transport-node';
import { expect, onTestFinished, test } from 'vitest';
import { decodeStored } from '../../src/world/journal/records.js';
import { add, answering, ledgers, operatorOn, playerOn, throughRestart } from '../fixtures/ledger.js';
import { metricsOf } from '../support/clients/metrics.js';
import { certificate } from '../support/process/certificates.js';
import { keptPorts } from '../support/process/ports.js';
import { scratchFolder, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { loadGames, loadOn } from './load.js';
import { clustersForFile, LONG_LEASE } from './setup.js';

const newCluster = clustersForFile();
const HEADER_BYTES = 37;

/** A way to a server on loopback, which can be cut. `pass` is given each connection's two ends, to join the way back. */
async function wayTo(port: number, pass = (server, node) => void server.pipe(node)) {
  const sockets = new Set();
  const proxy = createServer((node) => {
    const server = connectTcp(port, '127.0.0.1');
    for (const socket of [node, server]) sockets.add(socket.setNoDelay().on('error', () => {}));
    pass(node.pipe(server), node);
  });
  await once(proxy.listen((await keptPorts())[0], '127.0.0.1'), 'listening');
  const cut = () => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(cut);
  return { port: proxy.address().port, cut };
}

/** A way to NATS on which every `lossEvery`th message to the node vanishes. */
async function unreliableWayTo(nats, lossEvery = Infinity) {
  let count = 0;
  const { port, cut } = await wayTo(nats.port, (server, node) => {
    let unread = Buffer.alloc(0);
    server.on('data', (data) => {
      unread = Buffer.concat([unread, data]);
      for (let end = unread.indexOf('\r\n'); end >= 0; end = unread.indexOf('\r\n')) {
        const [, size] = /^MSG .* (\d+)$/.exec(unread.toString('latin1', 0, end)) ?? [];
        const length = end + 2 + (size ? Number(size) + 2 : 0);
        if (unread.length < length) return;
        if (!size || ++count % lossEvery) node.write(unread.subarray(0, length));
        unread = unread.subarray(length);
      }
    });
  });
  return { flags: ['--nats', `nats://127.0.0.1:${port}`], cut };
}

test('a frame crosses the bus once for each gateway, however many watch through it', async (context) => {
  const { start, nats } = await newCluster(context, [...ledgers({ tickMs: 40 }).flags, ...LONG_LEASE]);
  await start('host', 'host');
  const gateways = await Promise.all(['one', 'two', 'idle'].map((name) => start(name, 'gateway')));
  const { seat } = await playerOn(gateways[0]);
  const watch = async (i) => (await sessionOn(gateways[i % 2])).join(seat.world, { spectate: true });
  const watchers = await Promise.all(Array.from({ length: 20 }, (_, i) => watch(i)));

  const tap = await connectNats({ servers: nats.url });
  onTestFinished(() => tap.close());
  /** By the bytes of each frame, the inboxes that it went to. */
  const frames = new Map();
  tap.subscribe('>', {
    callback(_error, { subject, data }) {
      for (const [type, world, fence, frame] of data.length > HEADER_BYTES
        ? decodeStored(data.subarray(HEADER_BYTES))
        : []) {
        if (type !== 'frame') continue;
        const key = `${world} ${fence} ${frame}`;
        frames.set(key, [...(frames.get(key) ?? []), subject]);
      }
    },
  });
  await until(() => frames.size > 30);
  for (const inboxes of [...frames.values()].slice(5, 25))
    expect([inboxes.length, new Set(inboxes).size]).toEqual([2, 2]);
  await add(seat);
  await until(() => watchers.every(({ state }) => state.globals.total === 1));
});

test('with one bus message in twenty lost, no client misses a frame or an input', {
  timeout: 300_000,
}, async (context) => {
  const cluster = await newCluster(context, [...loadGames().flags, ...LONG_LEASE]);
  const lossy = async (name, role) => cluster.start(name, role, ...(await unreliableWayTo(cluster.nats, 20)).flags);
  const host = await lossy('host', 'host');
  const gateways = await Promise.all([lossy('one', 'gateway'), lossy('two', 'gateway')]);
  const { players, progress, audit } = await loadOn(cluster, gateways);
  await progress();
  await audit();
  for (const node of [host, ...gateways]) expect((await metricsOf(node)).tickwell_bus_repairs_total).toBeGreaterThan(0);
  for (const { seat, sent, acked, statuses } of players)
    expect([acked, seat.mine.sums[0].count, seat.notice.epoch, statuses]).toEqual([sent, sent, 0, []]);
});

test('a host that has the database and not the bus lets another have its worlds', async (context) => {
  const { start, nats, owners } = await newCluster(context, ledgers({ tickMs: 40 }).flags);
  const way = await unreliableWayTo(nats);
  await start('cut-off', 'host', ...way.flags);
  const { seat, statuses } = await playerOn(await start('gateway', 'gateway'));
  await add(seat, 2);
  await start('other', 'host');
  await throughRestart([seat], way.cut);
  await answering(seat);
  expect([(await owners()).get(seat.world), seat.state.globals.total, statuses]).toEqual(['other', 2, []]);
});

test.for(['NATS', 'PostgreSQL'])(
  'a node that alone loses %s leaves its worlds and its clients to another',
  async (lost, context) => {
    const { start, nats, postgres, url, owners, sql } = await newCluster(context, ledgers({ tickMs: 40 }).flags);
    const way = await (lost === 'NATS' ? unreliableWayTo(nats) : wayTo(postgres.port));
    const flags = way.flags ?? ['--database', url.replace(`:${postgres.port}/`, `:${way.port}/`)];
    const cutOff = await start('cut-off', 'all', ...flags);
    const { id } = await (await operatorOn(cutOff)).run('ledger');
    await start('other');
    await until(() => cutOff.log().includes('Node other is in reach'));
    const { seat } = await playerOn(cutOff);
    await add(seat, 2);
    await until(async () => (await sql('select from scores')).length === 2);
    await throughRestart([seat], way.cut);
    await answering(seat);
    expect([(await owners()).get(id), seat.world, seat.state.globals.total]).toEqual(['other', id, 2]);
    expect((await fetch(`${cutOff.url}/readyz`)).status).toBe(503);
  },
);

test('nodes reach NATS with a password and certificates, and say plainly when they cannot', async (context) => {
  const { tlsCert, tlsKey } = certificate(context).files;
  const password = 'p@ss/wörd of NATS';
  const config = `authorization { user: tickwell, password: "${password}" }
    tls { cert_file: "${tlsCert}", key_file: "${tlsKey}", ca_file: "${tlsCert}", verify: true }`;
  const { start, nats, url } = await newCluster(context, [...ledgers({}).flags, ...LONG_LEASE], config);
  const urlWith = (given) => `tls://tickwell:${encodeURIComponent(given)}@localhost:${nats.port}`;
  const certificates = ['--nats-ca', tlsCert, '--nats-cert', tlsCert, '--nats-key', tlsKey];
  const flags = ['--nats', urlWith(password), ...certificates];
  const nodes = [await start('host', 'host', ...flags), await start('gateway', 'gateway', ...flags)];
  await add((await playerOn(nodes[1])).seat);
  for (const { log } of nodes) expect(log()).not.toMatch(/of.{1,3}NATS/);

  const serve = ['serve', '--port', '0', '--http-port', '0', '--data', scratchFolder(), '--games', 'rps'];
  const faultOf = async (...more) => {
    const { code, all } = await tickwell(...serve, ...more).exited;
    expect([code, all.includes('mistaken')]).toEqual([1, false]);
    return all;
  };
  const at = `Cannot use NATS at localhost:${nats.port}`;
  expect(await faultOf('--database', url, '--nats', urlWith('mistaken'), ...certificates)).toMatch(
    RegExp(`${at}.*Authorization`),
  );
  expect(await faultOf('--database', url, '--nats', urlWith(password))).toMatch(RegExp(`${at}.*certificate`));
  expect(await faultOf('--nats', urlWith('mistaken'))).toContain('--nats needs --database');
  expect(await faultOf('--role', 'host')).toContain('--role is for a node of a cluster, and needs --nats');
  expect(await faultOf('--database', url, '--nats', 'mistaken:4222')).toContain('--nats must each be like nats://');
});

test('a gateway that was off the bus catches up on sign-outs and bans, and on no others', async (context) => {
  const { start, nats } = await newCluster(context, [...ledgers({ tickMs: 40 }).flags, ...LONG_LEASE]);
  const [one, two] = [await start('one'), await start('two', 'gateway')];
  const [leaving, banned, staying] = [await playerOn(two), await playerOn(two), await playerOn(two)];
  const elsewhere = await sessionOn(one, { token: leaving.session.token });
  await nats.stop('immediate');
  await until(() => [one, two].every(({ log }) => log().includes('is out of reach')));
  await elsewhere.signOut({ everywhere: true });
  const id = String(banned.session.account.id);
  const ban = await tickwell('users', 'ban', '--id', id, '--reason', 'Cheating', '--data', one.data).exited;
  expect(ban).toMatchObject({ code: 0 });
  await nats.start();
  await until(() => !leaving.session.account && banned.session.status === 'closed');
  await Promise.all([leaving.seat.closed, banned.seat.closed]);
  await answering(staying.seat);
  expect([leaving.statuses, staying.statuses]).toEqual([[], []]);
});
