import { setTimeout as pause } from 'node:timers/promises';
import { systemClock } from '../../dist/base/clock.js';
import { Connection } from '../../dist/client/connection/connection.js';
import { socketUrl } from '../../dist/client/connection/socket.js';
import { connect } from '../../dist/client/node.js';
import { udpLinks } from '../../dist/link/node/udp-links.js';
import { GameCodec } from '../../dist/wire/codecs/game-codec.js';
import { encodeInput } from '../../dist/wire/messages/input.js';
import { PROTOCOL_VERSION } from '../../dist/wire/messages/lobby.js';
import { openSocket } from './socket.js';

let codec;

/** A guest on the SDK's own connection, which pings and moves to a link as the SDK does, with no seat to decode. */
export async function connectGuest({ url, link }, { notice = () => {}, binary = () => {}, bytes = () => {} } = {}) {
  const address = socketUrl(url);
  const open = async (listener) => {
    const socket = await openSocket(address, (data, isBinary) => {
      bytes(data.length);
      listener.receive(isBinary ? data : data.toString());
    });
    return {
      send: (message) => socket.send(message),
      backlog: () => 0,
      close: (code) => socket.removeAllListeners('close').close(code),
    };
  };
  const deps = { openSocket: open, clock: systemClock, links: link === 'udp' ? udpLinks(address) : undefined };
  const lost = (reason) => {
    throw new Error(`A client lost its connection: ${reason}`);
  };
  const connection = await Connection.open(deps, { notice, binary, lost });
  await connection.ask('hello', { protocol: PROTOCOL_VERSION });
  await connection.ask('guest', {});
  return connection;
}

export async function counter(job, meter) {
  const byLink = job.link === 'udp';
  let seated;
  let joined;
  let id = 0;
  let slips = 0;
  const hasState = new Promise((resolve) => (joined = resolve));
  const connection = await connectGuest(job, {
    notice(notice) {
      if (notice.type === 'dropped' && slips) return;
      if (seated) throw new Error(`A client was interrupted: ${JSON.stringify(notice).slice(0, 200)}`);
      codec ??= GameCodec.of(notice.schema);
      seated = { seat: notice.seat, epoch: notice.epoch, world: notice.world };
    },
    binary(message) {
      if (byLink) meter.bytes(message.length);
      meter.frame();
      joined = joined?.();
    },
    bytes: byLink ? undefined : (count) => meter.bytes(count),
  });
  return {
    async join() {
      await connection.ask('play', { game: 'bench' });
      connection.wantLink();
      await hasState;
      while (byLink && !connection.duplex.usesLink) await pause(20);
      return seated.world;
    },
    slip: () => connection.send(encodeInput(codec, seated, { kind: 'input', id: ++slips, name: 'slip', payload: {} })),
    close: () => connection.close(),
    isOffLink: () => byLink && !connection.duplex.usesLink,
    steer: (x, y) => connection.send(encodeInput(codec, seated, { kind: 'controls', id: ++id, payload: { x, y } })),
  };
}

export async function checker({ url, link }, meter) {
  const session = await connect(url, { link: link === 'udp' ? 'auto' : 'websocket', reconnectMs: 0 });
  let seat;
  const next = (listen) =>
    new Promise((resolve) => {
      const stop = listen((value) => {
        stop();
        resolve(value);
      });
    });
  return {
    async join() {
      seat = await session.play('bench');
      const receive = seat.receive.bind(seat);
      seat.receive = (message) => {
        const start = performance.now();
        receive(message);
        meter.decoded(performance.now() - start);
      };
      return seat.world;
    },
    steer: (x, y) => seat.control({ x, y }),
    async ticks(all) {
      await next(seat.onFrame);
      return all.reduce((sum, { tick }) => sum + tick(), 0) / all.length;
    },
    tick: () => seat.tick,
    async freeze() {
      const [truth] = await Promise.all([next((listener) => seat.onEvent('truth', listener)), seat.send('freeze', {})]);
      return { truth, held: seat.state };
    },
  };
}
