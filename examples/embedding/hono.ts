import { once } from 'node:events';
import { serve, upgradeWebSocket } from '@hono/node-server';
import { Hono } from 'hono';
import { startServer } from 'tickwell/server';
import { WebSocketServer } from 'ws';
import { hooks, logIn, memberOf } from './members.js';

const app = new Hono();
app.get('/', (c) => c.json({ you: memberOf(c.req.header('Cookie'))?.name }));
app.get('/login', (c) => {
  c.header('Set-Cookie', logIn(String(c.req.query('name'))));
  return c.redirect('/play/');
});
app.get(
  '/echo',
  upgradeWebSocket(() => ({ onMessage: ({ data }, socket) => socket.send(String(data)) })),
);

const http = serve({
  fetch: app.fetch,
  hostname: '127.0.0.1',
  port: Number(process.env.PORT ?? 3000),
  websocket: { server: new WebSocketServer({ noServer: true }) },
});
await once(http, 'listening');

const tickwell = await startServer({ http, path: '/play', games: ['snake-pit'], ...hooks });
console.log(`Play at ${tickwell.url}/`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => tickwell.close().then(() => process.exit()));
