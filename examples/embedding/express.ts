import { once } from 'node:events';
import express from 'express';
import { startServer } from 'tickwell/server';
import { WebSocketServer } from 'ws';
import { hooks, logIn, memberOf } from './members.js';

const app = express();
app.use(express.json());
app.get('/', (request, response) => response.json({ you: memberOf(request.headers.cookie)?.name }));
app.get('/login', ({ query }, response) => response.set('Set-Cookie', logIn(String(query.name))).redirect('/play/'));

const http = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1');
await once(http, 'listening');
new WebSocketServer({ server: http, path: '/echo' }).on('connection', (socket) =>
  socket.on('error', console.error).on('message', (data) => socket.send(String(data))),
);

const tickwell = await startServer({ http, path: '/play', games: ['snake-pit'], ...hooks });
console.log(`Play at ${tickwell.url}/`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => tickwell.close().then(() => process.exit()));
