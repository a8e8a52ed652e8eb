import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { GameCodec } from '../../src/wire/codecs/game-codec.js';
import { encodeInput } from '../../src/wire/messages/input.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { metricsOf } from '../support/clients/metrics.js';
import { seatedPlayer } from '../support/clients/text-clients.js';
import { hostsOf, workersOf } from '../support/process/children.js';
import { freeze } from '../support/process/freeze.js';
import { keptPorts } from '../support/process/ports.js';
import { scratchFolder, serverHere, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { tallyGame } from './tally-game.js';

const TICKS = [
  ['with ticks', 20],
  ['without ticks', undefined],
] as const;

async function seated(server, count: number, options = {}) {
  const players = [];
  for (let i = 0; i < count; i++) {
    const session = await sessionOn(server, options);
    players.push({ session, seat: await session.play('tally') });
  }
  return players;
}

const words = (seat) => [...seat.state.secrets].flatMap(({ word }) => word ?? []);

test.for(TICKS)('players and spectators on different workers share a world %s', async ([, tickMs]) => {
  const server = await serverHere({ games: [tallyGame(tickMs)], gateways: 2 });
  const players = await seated(server, 4, { link: 'auto' });
  await until(() => players.every(({ session }) => session.stats.link === 'udp'));
  const watchers = [await sessionOn(server), await sessionOn(server)];
  const views = await Promise.all(watchers.map((each) => each.join(players[0].seat.world, { spectate: true })));
  await views[0].leave();
  for (const { seat } of players) expect(await seat.send('add', {})).toEqual({ ok: true });
  const seats = [...players.map(({ seat }) => seat), views[1]];
  await until(() => seats.every(({ state }) => state.globals.count === 4));
  expect(seats.map(words)).toEqual([['of 1'], ['of 2'], ['of 3'], ['of 4'], []]);
  expect(server.log()).toMatch(/2 socket workers, with links also on UDP ports \d+, \d+/);

  // The world's last frame is large, and comes by another pipe than the news of its end.
  const heard = seats.map(() => 0);
  for (const [i, seat] of seats.entries()) seat.onEvent('farewell', () => heard[i]++);
  void seats[0].send('finish', {});
  await Promise.all(seats.map(({ closed }) => closed));
  expect(heard).toEqual([40, 40, 40, 40, 40]);
});

test.for(TICKS)('an input reaches a world %s before the leave that follows it', async ([, tickMs]) => {
  const server = await serverHere({ games: [tallyGame(tickMs)], gateways: 1 });
  const [{ session, seat }] = await seated(server, 1);
  for (let i = 0; i < 20; i++) void seat.send('add', {});
  await seat.leave();
  expect((await session.leaderboard('tally')).own.value).toBe(20);
});

test.for([0, 1])('with %i workers, an input that does not decode ends its connection and no more', async (gateways) => {
  const server = await serverHere({ games: [tallyGame(20)], gateways });
  const [{ seat }] = await seated(server, 1);
  const client = await handMadeClient(server, seat.world);
  await until(() => client.messages.some((message) => typeof message !== 'string'));
  const input = encodeInput(GameCodec.of(client.seated.schema), client.seated, {
    kind: 'input',
    id: 1,
    name: 'add',
    payload: {},
  });
  client.socket.send(Buffer.concat([input, Buffer.of(1, 2)]));
  expect(await client.closed).toEqual({ code: 1008, reason: 'Malformed message: The message has bytes left over' });
  expect([await seat.send('add', {}), seat.state.globals.count]).toEqual([{ ok: true }, 1]);
});

test('a text client plays on the UDP port that a worker reads, also once that worker has been replaced', async () => {
  const server = await serverProcess('--games', 'rps', '--gateways', '1');
  const text = await seatedPlayer(server, 'rps');
  expect((await text.udp.ask('r'))[1]).toBe('r');
  process.kill(workersOf(server)[0], 'SIGKILL');
  await until(() => server.log().includes('A socket worker died (SIGKILL)'));
  expect((await text.udp.ask('p'))[1]).toBe('p');
  const session = await sessionOn(server, { link: 'auto' });
  await session.play('rps');
  await until(() => session.stats.link === 'udp');
  expect((await text.udp.ask('s'))[1]).toBe('s');
});

test('when a worker dies, or a host does, clients keep their seats, and no process outlives the server', async () => {
  const server = await serverProcess('--games', tallyGame(20), '--gateways', '2');
  const players = await seated(server, 4);
  const statuses = players.map(({ session }) => {
    const seen = [];
    session.onStatus((status) => seen.push(status));
    return seen;
  });
  const eachAdds = async (total: number) => {
    for (const { seat } of players) await until(async () => (await seat.send('add', {})).ok);
    await until(() => players.every(({ seat }) => seat.state.globals.count >= total));
    expect(players.map(({ seat }) => words(seat))).toEqual([['of 1'], ['of 2'], ['of 3'], ['of 4']]);
  };
  const sentBefore = (await metricsOf(server))['tickwell_sent_bytes_total{wire="websocket"}'];
  process.kill(workersOf(server)[0], 'SIGKILL');
  await until(() => statuses.filter((seen) => seen.length === 2).length === 2);
  await eachAdds(4);
  expect(statuses.filter((seen) => !seen.length)).toHaveLength(2);
  await until(async () => (await metricsOf(server)).tickwell_socket_workers === 2);
  const metrics = await metricsOf(server);
  expect(metrics).toMatchObject({ tickwell_socket_worker_restarts_total: 1, tickwell_players: 4 });
  expect(metrics['tickwell_sent_bytes_total{wire="websocket"}']).toBeGreaterThan(sentBefore);

  process.kill(hostsOf(server)[0], 'SIGKILL');
  await until(() => server.log().includes('A host with 1 world died'));
  await eachAdds(4);
  // Its output ends only when its children, which share that, have gone too.
  await server.stop('SIGKILL');
});

test('a worker that stands still is replaced', async () => {
  const server = await serverProcess('--games', tallyGame(20), '--gateways', '1');
  const [{ seat }] = await seated(server, 1);
  const [stuck] = workersOf(server);
  freeze(stuck);
  await until(() => server.log().includes(`(it stood still, and was ended). The clients of process ${stuck} resume`));
  await until(async () => (await seat.send('add', {})).ok);
  expect([words(seat), workersOf(server).includes(stuck)]).toEqual([['of 1'], false]);
});

test('a newcomer whose worker dies before it has answered connects through the next', async () => {
  const server = await serverProcess('--games', tallyGame(20), '--gateways', '1');
  const [stuck] = workersOf(server);
  freeze(stuck);
  const connecting = sessionOn(server);
  await metricsOf(server);
  process.kill(stuck, 'SIGKILL');
  expect((await connecting).status).toBe('connected');
});

test('a server is neither healthy nor ready until its workers are', async () => {
  const [preload, gate] = ['preload.mjs', 'gate'].map((name) => join(scratchFolder(), name));
  writeFileSync(
    preload,
    `import { existsSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    while (process.argv[1]?.includes('socket-worker') && !existsSync(${JSON.stringify(gate)}) && process.connected) await setTimeout(10);`,
  );
  vi.stubEnv('NODE_OPTIONS', `--import=${preload}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [port, httpPort] = (await keptPorts()).map(String);
  const flags = ['--port', port, '--http-port', httpPort, '--data', scratchFolder(), '--gateways', '1'];
  const server = tickwell('serve', '--games', tallyGame(20), ...flags);
  const answers = () =>
    Promise.all(
      ['healthz', 'readyz'].map(async (path) => (await fetch(`http://127.0.0.1:${httpPort}/${path}`)).text()),
    );
  expect(await until(() => answers().catch(() => undefined))).toEqual(['not ready\n', 'The server is starting\n']);
  writeFileSync(gate, '');
  await until(() => server.log().includes('Data in '));
  expect(await answers()).toEqual(['ok\n', 'ok\n']);
});
