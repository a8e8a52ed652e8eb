import { webRtcLinks } from '../../dist/client/connection/webrtc-links.js';
import { until } from './server.js';
import { bareSession, LOOPBACK, request, sdkSession, tcpSocket, textSession, webSocket } from './wires.js';

// One visit of each kind of client. A visit is handed `at`, its own seeded `pick`, `stay()`, which waits for a while,
// and `later`, which takes what must be done when it is over.

const { RTCDataChannel, RTCPeerConnection } = await import('node-datachannel/polyfill');
globalThis.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(config) {
    super({ ...config, bindAddress: LOOPBACK });
  }
};
// Unlike a browser's, this channel closes on another thread, so a send can throw at any time. That is a lost packet.
const { send } = RTCDataChannel.prototype;
RTCDataChannel.prototype.send = function (data) {
  try {
    send.call(this, data);
  } catch {}
};

const GAMES = ['arena', 'snake-pit', 'snake', 'rps', 'rps-duel'];
const DIRECTIONS = ['up', 'down', 'left', 'right'];
const WAYS_OUT = ['leave', 'close', 'stall', 'vanish'];

const MOVES = {
  arena: (seat, pick) => seat.control({ x: pick([0, 900, 1900]), y: pick([0, 500, 1000]) }),
  'snake-pit': (seat, pick) => seat.send('turn', { direction: pick(DIRECTIONS) }),
  snake: (seat, pick) => seat.send('turn', { direction: pick(DIRECTIONS) }),
  'rps-duel': (seat, pick) => seat.send('play', { hand: pick(['rock', 'paper', 'scissors']) }),
};

function keep({ later }, action) {
  const timer = setInterval(action, 250);
  later(() => clearInterval(timer));
}

const sdk = (links) => async (visit) => {
  const { at, pick, stay, later } = visit;
  const session = await sdkSession(at, links, { token: at.token });
  later(() => session.close());
  const game = pick(GAMES);
  const how = pick(['play', 'play', 'play', 'private', 'watch', 'queue']);
  if (how === 'queue') {
    session.queue('rps-duel').catch(() => {});
    return stay();
  }
  const seat = await (how === 'watch'
    ? session.join(pick(at.standing), { spectate: true })
    : session.play(game, { private: how === 'private' }));
  // A private world would wait for five minutes.
  if (how === 'private') later(() => request(at, `DELETE /api/worlds/${seat.world}`));
  keep(visit, () => seat.status === 'playing' && MOVES[seat.schema.id]?.(seat, pick));
  // The others may go while their link is still opening.
  if (links && pick([true, true, false]))
    await until(() => session.stats.link !== 'websocket' || seat.status === 'closed', 10_000);
  await seat.say('Hello').catch(() => {});
  await stay();
  const way = pick(WAYS_OUT);
  if (way === 'leave') await seat.leave();
  if (way === 'stall') session.sockets.at(-1).pause();
  // The SDK carries on over its link, or comes back for its seat.
  if (way === 'vanish') session.sockets.at(-1).terminate();
  if (way !== 'close') await stay();
  session.sockets.at(-1).resume();
};

async function goOut(socket, { pick, stay }) {
  const way = pick(WAYS_OUT);
  await stay();
  if (way === 'stall') {
    socket.pause();
    await stay();
  }
  if (way === 'vanish' || way === 'stall') socket.stream.resetAndDestroy();
  else socket.close();
}

export const VISITS = {
  'SDK over WebSocket': sdk(),
  'SDK over UDP': sdk('udp'),
  'SDK over WebRTC': sdk(webRtcLinks),

  /** Asks for links that it never opens, and never comes back for its seat. */
  async 'bare WebSocket'(visit) {
    const { socket, ask } = await bareSession(visit.at);
    visit.later(() => socket.terminate());
    await ask('watchWorlds', { on: true });
    await ask('play', { game: visit.pick(GAMES) });
    await ask('udp');
    const fingerprint = Array(32).fill('AB').join(':');
    const credentials = `a=ice-ufrag:visit${visit.number}\na=ice-pwd:${'p'.repeat(24)}`;
    await ask('webrtc', { offer: `a=mid:0\n${credentials}\na=fingerprint:sha-256 ${fingerprint}` });
    await goOut(socket, visit);
  },

  async adapter(visit) {
    const socket = await webSocket(visit.at, '/io-game');
    visit.later(() => socket.terminate());
    keep(visit, () => socket.send(JSON.stringify({ x: visit.pick([0, 1900]), y: 500 })));
    await goOut(socket, visit);
  },

  async text(visit) {
    const { at, pick, stay, later } = visit;
    const { tcp, tell } = await textSession(at);
    later(() => tcp.destroy());
    // Without an account, it practises.
    if (pick([true, true, false])) {
      await tcp.ask(pick(['guest', 'guest', 'guest', 'auth luigi OkeyDokey']));
      await tcp.ask(`play ${pick(GAMES)}`);
      await tcp.ask('events on');
    }
    keep(visit, () => tell(pick(['r', 'up', '5 5'])));
    await stay();
    const way = pick(WAYS_OUT);
    if (way === 'leave') await tcp.ask('quit');
    if (way === 'stall') await stay(tcp.lines.pause());
    if (way !== 'close' && !tcp.destroyed) tcp.resetAndDestroy();
  },

  async HTTP({ at, pick, stay, later }) {
    await request(at, pick(['GET /', 'GET /games/arena/', 'GET /api/games/snake/leaderboard', 'GET /api/replays']));
    const owner = { ...at, token: at.adminToken };
    if (pick([true, false, false, false])) await request(owner, `GET /api/replays/${pick(at.standing)}`);
    const { json } = await request(owner, 'POST /api/worlds', { game: pick(GAMES) });
    later(() => request(owner, `DELETE /api/worlds/${json.id}`));
    await request(at, 'POST /api/queue', { game: 'rps-duel' });
    later(() => request(at, 'DELETE /api/queue'));
    await stay();
  },

  async 'half open'({ at, pick, stay, later }) {
    const how = pick([
      '',
      'GET / HTTP/1.1\r\nHo',
      'POST /api/guests HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{',
      'ws',
      'tcp',
    ]);
    if (how === 'ws') {
      const socket = await webSocket(at);
      later(() => socket.terminate());
    } else {
      const socket = await tcpSocket(how === 'tcp' ? at.port : Number(new URL(at.url).port));
      later(() => socket.destroy());
      socket.write(how);
    }
    await stay();
  },
};
