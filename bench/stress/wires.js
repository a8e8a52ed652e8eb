import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import { connectWith } from '../../dist/client/connect.js';
import { udpLinks } from '../../dist/link/node/udp-links.js';
import { PROTOCOL_VERSION, SDK_PATH } from '../../dist/wire/messages/lobby.js';

// A client of each wire. `at` is `{ url, port }`, and may have the address to claim, `from`, and a `token`.

export const LOOPBACK = '127.0.0.1';

const headersOf = ({ from, token }) => ({
  ...(from && { 'X-Forwarded-For': from }),
  ...(token && { Authorization: `Bearer ${token}` }),
});

/** As in `request(at, 'POST /api/guests', {})`, on a connection of its own. */
export async function request(at, route, body) {
  const [method, path] = route.split(' ');
  const sent = httpRequest(at.url + path, { method, headers: headersOf(at), agent: false });
  const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  const json = response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
  return { status: response.statusCode, text, json };
}

export const METRICS_TOKEN = 'only-for-a-server-on-loopback-under-test';

/** The values of one of the server's metrics, by label. */
export async function metric(at, name) {
  const { text } = await request({ ...at, token: METRICS_TOKEN, from: '192.0.2.250' }, 'GET /metrics');
  const lines = text.matchAll(new RegExp(`^tickwell_${name}(?:\\{\\w+="(.*)"\\})? (.*)$`, 'gm'));
  return Object.fromEntries(Array.from(lines, ([, label = '', value]) => [label, Number(value)]));
}

/** A session of the SDK. `sockets` are its WebSockets, for stalling and breaking. */
export async function sdkSession(at, links, options) {
  const sockets = [];
  const newWebSocket = (url) => {
    sockets.push(new WebSocket(url, { headers: headersOf({ from: at.from }), closeTimeout: 2000 }));
    return sockets.at(-1);
  };
  const linksTo = links === 'udp' ? udpLinks : () => links;
  return Object.assign(await connectWith({ newWebSocket, linksTo }, at.url, options), { sockets });
}

/** `closed` gives the server's reason, or the code if there was none. */
export async function webSocket(at, path = SDK_PATH) {
  const socket = new WebSocket(at.url.replace('http', 'ws') + path, { headers: headersOf({ from: at.from }) });
  const closed = new Promise((resolve) => socket.on('close', (code, reason) => resolve(`${reason}` || `${code}`)));
  socket.on('error', () => {});
  const [[response]] = await Promise.all([once(socket, 'upgrade'), once(socket, 'open')]);
  return Object.assign(socket, { closed, stream: response.socket });
}

/** The SDK's channel without the SDK, so that it can misbehave. */
export async function bareSession(at) {
  const socket = await webSocket(at);
  const askers = new Map();
  const session = { socket, seated: undefined, ask };
  let lastId = 0;
  socket.on('message', (data, isBinary) => {
    if (isBinary || !askers.size) return;
    const message = JSON.parse(data);
    if (message.type === 'seated') session.seated = message;
    if (message.type === 'reply' || message.type === 'failure') askers.get(message.id)?.(message);
  });
  async function ask(command, args) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, command, ...args }));
    const answered = new Promise((resolve) => askers.set(id, resolve));
    const lost = socket.closed.then((message) => ({ failure: { code: 'disconnected', message } }));
    const { result, failure } = await Promise.race([answered, lost]);
    askers.delete(id);
    if (failure) throw Object.assign(new Error(failure.message), failure);
    return result;
  }
  await ask('hello', { protocol: PROTOCOL_VERSION, token: at.token });
  return session;
}

/** `ended` gives the last line that came. */
export async function tcpSocket(port) {
  const socket = connect(port, LOOPBACK).on('error', () => {});
  const lines = createInterface(socket).on('error', () => {});
  let last = '';
  lines.on('line', (line) => (last = line));
  const closed = new Promise((resolve) => socket.once('close', () => resolve(last)));
  const next = () => Promise.race([new Promise((resolve) => lines.once('line', resolve)), closed]);
  await once(socket, 'connect');
  const ask = (line) => {
    socket.write(`${line}\n`);
    return next();
  };
  return Object.assign(socket, { lines, ended: closed, next, ask });
}

export async function udpSocket(port) {
  const socket = createSocket('udp4').on('error', () => {});
  await once(socket.bind(0, LOOPBACK), 'listening');
  return Object.assign(socket, { tell: (data) => new Promise((sent) => socket.send(data, port, LOOPBACK, sent)) });
}

/** A text session with a UDP address bound to it. The UDP socket goes with the TCP one. */
export async function textSession({ port }) {
  const udp = await udpSocket(port);
  const tcp = await tcpSocket(port);
  tcp.ended.then(() => udp.close());
  const [, id] = (await tcp.next()).split(' ');
  const tell = (data) => (tcp.closed ? undefined : udp.tell(data));
  await tell(`${id}\n`);
  return { tcp, tell, id };
}
