import { setTimeout as pause, setImmediate as turn } from 'node:timers/promises';
import { GameCodec } from '../../dist/wire/codecs/game-codec.js';
import { encodeInput } from '../../dist/wire/messages/input.js';
import { bareSession, request, sdkSession, tcpSocket, textSession, udpSocket, webSocket } from './wires.js';

// Each abuse goes on until the server stops it, and returns what it was told. `ends` is what it should be told, and
// `limit` is the count of refusals that should rise.

const BATCH = 200;
const httpPortOf = ({ url }) => Number(new URL(url).port);

/** Sends as fast as the server reads. */
async function flood(socket, send) {
  while (socket.readyState === socket.OPEN) {
    if (socket.bufferedAmount > 2 ** 16) await pause(1);
    else for (let i = 0; i < BATCH; i++) send();
    await turn();
  }
  // The server does not read the answer to its close.
  socket.terminate();
  return socket.closed;
}

/** Does something every `ms` until the connection has ended. */
async function repeat(ms, ended, action) {
  const timer = setInterval(action, ms);
  return ended.finally(() => clearInterval(timer));
}

async function untilRefused(ask) {
  for (;;) {
    const refusal = (await Promise.all(Array.from({ length: 20 }, ask))).find(({ status }) => status > 401);
    if (refusal) return refusal.json.error.message;
  }
}

async function seated(at, params) {
  const session = await bareSession(at);
  await session.ask('guest');
  await session.ask('join', { world: at.world, ...params });
  return session;
}

async function drip(port, start, ends = (socket) => socket.ended) {
  const socket = await tcpSocket(port);
  const ended = ends(socket);
  socket.write(start);
  return repeat(
    1000,
    socket.ended.then(() => ended),
    () => socket.write('a'),
  );
}

const statusLine = (socket) => socket.next();
let strangers = 0;

export const ABUSES = {
  'commands over WebSocket': {
    ends: /Too many commands on one connection/,
    limit: 'commandsPerSecond',
    async run(at) {
      const { socket } = await bareSession(at);
      return flood(socket, () => socket.send('{"id":1,"command":"worlds"}'));
    },
  },
  'inputs over WebSocket': {
    ends: /Too many inputs on one connection/,
    limit: 'inputsPerSecond',
    async run(at) {
      const { socket, seated: to } = await seated(at);
      const codec = GameCodec.of(to.schema);
      let id = 0;
      return flood(socket, () =>
        socket.send(encodeInput(codec, to, { kind: 'controls', id: ++id, payload: { x: id, y: 0 } })),
      );
    },
  },
  'inputs over the UDP link': {
    ends: /Too many (inputs|bytes) on one connection/,
    limit: 'inputsPerSecond',
    async run(at) {
      const session = await sdkSession(at, 'udp');
      const seat = await session.play('snake-pit');
      while (session.stats.link !== 'udp' && seat.status !== 'closed') await pause(20);
      for (; seat.status !== 'closed'; await pause(5))
        for (let i = 0; i < BATCH; i++) seat.send('turn', { direction: 'up' });
      session.close();
      return (await seat.closed).message;
    },
  },
  'WebSocket pings': {
    ends: /Too many bytes on one connection/,
    limit: 'bytesPerSecond',
    async run(at) {
      const { socket } = await bareSession(at);
      return flood(socket, () => socket.ping());
    },
  },
  'messages to an adapter': {
    ends: /Too many inputs on one connection/,
    limit: 'inputsPerSecond',
    async run(at) {
      const socket = await webSocket(at, '/io-game');
      return flood(socket, () => socket.send('{"x":1,"y":1}'));
    },
  },
  'lines over TCP': {
    ends: /Too_many_commands_on_one_connection/,
    limit: 'commandsPerSecond',
    async run({ port }) {
      const socket = await tcpSocket(port);
      return repeat(10, socket.ended, () => socket.writableLength || socket.write('worlds\n'.repeat(BATCH)));
    },
  },
  'datagrams of a text player': {
    ends: /Too_many_inputs_on_one_connection/,
    limit: 'inputsPerSecond',
    async run(at) {
      const { tcp, tell, id } = await textSession(at);
      // The handshake may be lost in the flood of others, and is harmless when it comes again.
      return repeat(10, tcp.ended, () => {
        for (let i = 0; i < BATCH / 2; i++) tell(i ? 'r' : id);
      });
    },
  },
  'datagrams from a stranger': {
    ends: /^0 bytes/,
    async run({ port }) {
      const socket = await udpSocket(port);
      let bytes = 0;
      socket.on('message', ({ length }) => (bytes += length));
      const junk = [
        'hello',
        'f'.repeat(48),
        `${'0'.repeat(9)}1${'a'.repeat(24)}`,
        Buffer.alloc(200, 0xff),
        'x'.repeat(1400),
      ];
      for (let round = 0; round < 100; round++, await pause(10))
        await Promise.all(Array.from({ length: BATCH / 2 }, (_, i) => socket.tell(junk[i % junk.length])));
      socket.close();
      return `${bytes} bytes came back`;
    },
  },
  'HTTP requests': {
    ends: /Too many commands and requests from one address/,
    limit: 'addressCommandsPerSecond',
    run: (at) => untilRefused(() => request(at, 'GET /api/worlds')),
  },
  'guesses at a password': {
    ends: /Too many (wrong passwords|sign-ins)/,
    limit: 'accountFailuresPerMinute',
    run: (at) => untilRefused(() => request(at, 'POST /api/sessions', { name: 'luigi', password: 'guess' })),
  },
  'sign-ins from many addresses': {
    ends: /Too many passwords that wait/,
    limit: 'maxWaitingPasswords',
    async run(at) {
      const signIn = () =>
        request({ ...at, from: `2001:db8:${(++strangers % 65_536).toString(16)}::1` }, 'POST /api/sessions', {
          name: 'michelangelo',
          password: 'cowabunga',
        });
      const answers = await Promise.all(Array.from({ length: 2 * at.waitingPasswords }, signIn));
      return answers.find(({ status }) => status === 503)?.json.error.message ?? 'Every sign-in was taken';
    },
  },
  'open connections': {
    ends: /Too many connections from one address/,
    limit: 'addressConnections',
    async run(at) {
      const held = [];
      try {
        for (;;) held.push(await bareSession(at));
      } catch ({ message }) {
        await pause(1000);
        return message;
      } finally {
        for (const { socket } of held) socket.terminate();
      }
    },
  },
  'never reads its replies over WebSocket': {
    ends: /^(1006|Too many bytes that the client has not read)/,
    limit: 'maxUnreadBytes',
    async run(at) {
      const { socket } = await bareSession(at);
      socket.pause();
      return repeat(20, socket.closed, () => socket.send('{"id":1,"command":"games"}'));
    },
  },
  'never reads its replies over TCP': {
    ends: /^(id \d+)?$/,
    limit: 'halfOpenSeconds',
    async run({ port }) {
      const socket = await tcpSocket(port);
      socket.lines.pause();
      return repeat(20, socket.ended, () => socket.write('games\n'));
    },
  },
  'never reads its frames': {
    ends: /^1006/,
    async run(at) {
      const { socket } = await seated(at, { spectate: true });
      socket.pause();
      // A byte of a message that never ends, by which it finds out when the server has gone.
      socket.stream.write(Buffer.from([0x81, 0xfe, 0xff, 0xff]));
      return repeat(1000, socket.closed, () => socket.stream.write('a'));
    },
  },
  'a byte a second over TCP': {
    ends: /Too_many_seconds_of_silence/,
    limit: 'idleSeconds',
    run: ({ port }) => drip(port, ''),
  },
  'a byte a second of HTTP headers': {
    ends: /408 Request Timeout/,
    limit: 'halfOpenSeconds',
    run: (at) => drip(httpPortOf(at), 'GET / HTTP/1.1\r\nHost: ', statusLine),
  },
  'a byte a second of an HTTP body': {
    ends: /408 Request Timeout/,
    limit: 'halfOpenSeconds',
    run: (at) =>
      drip(httpPortOf(at), 'POST /api/guests HTTP/1.1\r\nHost: a\r\nContent-Length: 9999\r\n\r\n', statusLine),
  },
};
