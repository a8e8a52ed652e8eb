import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startServer } from '../../src/server/index.js';
import { apiOf } from '../support/clients/api.js';
import { sessionOn, tickwell } from '../support/process/servers.js';
import { site } from './site.js';

const textAt = async (url: string) => (await fetch(url)).text();

test('Tickwell answers under its path, with links that stay there, and the site answers the rest', async () => {
  const server = await site();
  for (const path of ['/', '/api/games', '/playground', '/x/play/'])
    expect(await textAt(server.origin + path)).toBe(`site GET ${path}`);
  expect((await apiOf(server)('GET /games/rps')).body).toMatchObject({
    page: '/play/games/rps/',
    cover: '/play/games/rps/cover.svg',
  });
  const { invite } = await (await sessionOn(server)).play('rps');
  const redirects = {
    '': '/',
    '?a': '/?a',
    '/games/rps': '/games/rps/',
    '/replay': '/replay/',
    [`/invite/${invite}`]: `/games/rps/?invite=${invite}`,
  };
  for (const [from, to] of Object.entries(redirects))
    expect(await fetch(server.url + from)).toMatchObject({ status: 200, url: server.url + to });
  expect((await tickwell('reload', '--data', server.data).exited).all).toContain('Reloaded');
});

test('a WebSocket server that the site adds later keeps its path, and does not refuse the SDK', async () => {
  const server = await site();
  new WebSocketServer({ server: server.http, path: '/ws' }).on('connection', (socket) => socket.close(4000));
  expect((await once(new WebSocket(`${server.origin}/ws`), 'close'))[0]).toBe(4000);
  expect((await (await sessionOn(server)).play('rps')).status).toBe('playing');
  for (const path of ['', '/nothing'])
    expect(String(await once(new WebSocket(server.url + path), 'error'))).toContain('404');
});

test('a site with no WebSockets still gets a request that offers an upgrade, with its body', async () => {
  const { origin } = await site();
  const headers = { Connection: 'Upgrade', Upgrade: 'h2c' };
  const [response] = await once(request(`${origin}/form`, { method: 'POST', headers }).end('é=1'), 'response');
  expect(String(Buffer.concat(await response.toArray()))).toBe('site POST /form é=1');
});

test('closing gives the path back, and leaves the site open', async () => {
  const server = await site();
  await server.close();
  expect(await textAt(`${server.url}/`)).toBe('site GET /play/');
  expect(server.http.listenerCount('upgrade')).toBe(0);
});

test.for([
  [{ http: () => {} }, 'http must be a server from node:http'],
  [{ http: createServer(), path: '/' }, 'path must be a path below the root'],
  [{ http: createServer(), httpPort: 80 }, 'Leave httpPort out'],
  [{ path: '/play' }, 'path needs http'],
  [{ origins: ['https://example.com/'] }, 'origins must each be like https://example.com'],
  [{ permit: true }, 'permit must be a function'],
  [{ log: {} }, 'log must have the functions'],
  [{ signin: () => {} }, 'signin is not a setting. Did you mean signIn?'],
] as const)('a wrong option is named: $1', async ([options, message]) => {
  await expect(startServer(options as object)).rejects.toThrow(message);
});
