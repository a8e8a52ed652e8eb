import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { Agent } from 'node:https';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { requested } from '../support/clients/requests.js';
import { certificate } from '../support/process/certificates.js';
import { serverHere } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { tallyGame } from './tally-game.js';

async function opened(url: string, options) {
  const socket = new WebSocket(url, options);
  const heard: string[] = [];
  onTestFinished(() => socket.terminate());
  socket.on('message', (data) => heard.push(String(data)));
  await once(socket, 'open');
  return { socket, heard };
}

test('under TLS, pages, the API, adapters and the SDK all come through the workers', async (context) => {
  const { files, ca } = certificate(context);
  const server = await serverHere({ games: ['arena'], gateways: 2, ...files });
  const plain = await serverHere({ games: ['arena'] });
  const agent = new Agent({ ca, keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  for (const path of ['/', '/main.js', '/api/games', '/nothing'])
    expect(await requested(server.url + path, { agent })).toEqual(await requested(plain.url + path));
  expect((await requested(`${server.url}/metrics`, { agent })).text).toContain('tickwell_socket_workers 2');

  // On the connection that has carried those requests.
  const sdk = await opened(`${server.url}/ws`, { agent });
  sdk.socket.send(JSON.stringify({ id: 1, command: 'hello', protocol: 1 }));
  const adapter = await opened(`${server.url}/io-game`, { ca });
  expect(JSON.parse(await until(() => sdk.heard[0]))).toMatchObject({ type: 'reply', id: 1 });
  await until(() => adapter.heard.length);

  await expect(requested(server.url.replace('https', 'http'))).rejects.toThrow();
  const silent = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {});
  await once(silent.resume(), 'connect');
  const closes = [sdk, adapter].map(({ socket }) => once(socket, 'close'));
  await Promise.all([server.close(), new Promise((resolve) => silent.on('close', resolve))]);
  expect((await Promise.all(closes)).map(([code]) => code)).toEqual([1012, 1012]);
});

test('under TLS, frames come, and a record that does not decrypt ends its connection', async (context) => {
  const { files, ca } = certificate(context);
  const server = await serverHere({ games: [tallyGame(5)], gateways: 1, ...files });
  const plain = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {});
  const createConnection = () => connectTls({ socket: plain, ca, host: '127.0.0.1' });
  const { socket, heard } = await opened(`${server.url}/ws`, { createConnection });
  const requests = [{ command: 'hello', protocol: 1 }, { command: 'guest' }, { command: 'play', game: 'tally' }];
  for (const [id, request] of requests.entries()) socket.send(JSON.stringify({ id, ...request }));
  await until(() => heard.length > 50);

  const closed = once(
    socket.on('error', () => {}),
    'close',
  ).catch(() => {});
  writeSync(plain._handle.fd, Buffer.concat([Buffer.of(23, 3, 3, 0, 32), Buffer.alloc(32)]));
  await closed;
  await until(() => server.log().includes('Client 1 disconnected'));
  expect(server.log()).not.toContain('died');
});

test('under TLS, the limit on connections spans the workers, and one that ends makes room', async (context) => {
  const { files, ca } = certificate(context);
  const server = await serverHere({ games: ['rps'], gateways: 2, maxConnections: 2, ...files });
  const [first] = [await opened(`${server.url}/ws`, { ca }), await opened(`${server.url}/ws`, { ca })];
  const health = async () => (await requested(`${server.url}/readyz`, { ca })).status;
  expect(await health()).toBe(503);
  first.socket.close();
  await until(async () => (await health()) === 200);
});
