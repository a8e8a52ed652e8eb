import { onTestFinished, vi } from 'vitest';
import { LiveSession } from '../../../src/client/session/live-session.js';
import { SeededRandom } from '../../../src/game/random.js';
import { type Conditions, NetworkSimulator } from '../../../src/link/network-simulator.js';
import { clientLink } from '../../../src/link/node/client-link.js';
import { ManualClock } from './manual-clock.js';

import { serverInMemory } from './server.js';

/** The real server and SDK in this process, in simulated time, with a simulated network between them. */
export async function simulated(game, seed = 1, limits = {}, publish = () => {}) {
  const clock = new ManualClock();
  // The SDK's pauses are random.
  const random = new SeededRandom(new Uint8Array(32).fill(seed));
  vi.spyOn(Math, 'random').mockImplementation(() => random.float());
  const games = [game].flat();
  const server = await serverInMemory(games, clock, limits, publish);
  const { udp, routes } = server;
  let running = server;
  let isDown = false;
  let serial = seed * 1000;

  /** Steps time until a promise settles. */
  async function settled<Value>(promise: Promise<Value>) {
    let done = false;
    promise.finally(() => (done = true)).catch(() => {});
    // A password is hashed on a real thread, which a busy machine may starve for any amount of simulated time.
    const deadline = performance.now() + 30_000;
    for (let waited = 0; !done; waited += 5) {
      if (waited > 200_000 && performance.now() > deadline) throw new Error('It never settled');
      await clock.run(5);
    }
    return promise;
  }

  async function connect(conditions: Conditions = {}, link: 'udp' | 'websocket' = 'udp', token?: string, deps = {}) {
    const [up, down, socketUp, socketDown] = [0, 1, 2, 3].map(() => new NetworkSimulator(conditions, ++serial, clock));
    const wire = {
      /** Every datagram, as it was put on the network. */
      sent: [] as Buffer[],
      received: [] as Buffer[],
      port: 0,
      blocked: { up: false, down: false, socket: false },
      link: undefined,
      /** The client's timers fire only at multiples of this, as in a hidden tab. */
      timerGrainMs: 0,
      set(changed: Conditions) {
        for (const network of [up, down, socketUp, socketDown]) network.conditions = changed;
      },
      /** Gives the client another UDP address. What is sent to the old one is lost. */
      move() {
        routes.delete(wire.port);
        wire.port = ++serial;
        routes.set(wire.port, (datagram) => {
          wire.received.push(datagram);
          if (!wire.blocked.down) down.datagram(datagram.length, () => receive(datagram));
        });
      },
      /** Both ends see the socket close with this code. */
      breakSocket: (_code = 1006) => {},
    };
    let receive = (_datagram: Buffer) => {};
    wire.move();

    const openSocket = async (listener) => {
      if (wire.blocked.socket || isDown) throw new Error('The network is down');
      let open = true;
      const pass = (network, deliver) => network.segment(() => open && !wire.blocked.socket && deliver());
      let backlog = 0;
      let pongs = 0;
      let busyUntil = 0;
      /** The server's messages queue at the bottleneck, if there is one. */
      const queue = (bytes: number, deliver: () => void) => {
        const { bytesPerSecond } = socketDown.conditions;
        if (!bytesPerSecond) return pass(socketDown, deliver);
        backlog += bytes;
        busyUntil = Math.max(busyUntil, clock.now()) + (1000 * bytes) / bytesPerSecond;
        clock.at(busyUntil, () => {
          backlog -= bytes;
          pass(socketDown, deliver);
        });
      };
      const far = running.gateway.open(
        'Client',
        {
          send: (message) => queue(message.length, () => listener.receive(message)),
          backlog: () => backlog,
          bytesRead: () => pongs,
          ping: () => queue(2, () => pass(socketUp, () => pongs++)),
          close: (code, reason) => queue(0, () => listener.closed(code, reason)),
        },
        '',
      );
      wire.breakSocket = (code = 1006) => {
        open = false;
        far.closed(code, '');
        listener.closed(code, '');
      };
      return {
        send: (message) => pass(socketUp, () => far.receive(message)),
        backlog: () => 0,
        close: (code) => pass(socketUp, () => far.closed(code, '')),
      };
    };
    const send = (datagram: Buffer) => {
      const from = { address: '127.0.0.1', port: wire.port };
      wire.sent.push(datagram);
      if (!wire.blocked.up) up.datagram(datagram.length, () => udp.receive(datagram, from));
    };
    const links = {
      kind: 'udp',
      async make(ask, linkSettings) {
        ({ link: wire.link, receive } = clientLink(await ask('udp', {}), { send, close() {} }, linkSettings));
        return wire.link;
      },
    };
    const clientClock = {
      now: () => clock.now(),
      after(ms: number, action: () => void) {
        const grain = wire.timerGrainMs;
        return clock.after(grain ? grain - ((clock.now() + ms) % grain) + ms : ms, action);
      },
    };
    const session = await settled(
      LiveSession.open({
        openSocket,
        clock: clientClock,
        links: link === 'udp' ? links : undefined,
        token,
        reconnectMs: 120_000,
        ...deps,
      }),
    );
    onTestFinished(() => session.close());
    return { session, wire };
  }

  /** A seated client whose play has moved to its link. */
  async function play(conditions?: Conditions, link: 'udp' | 'websocket' = 'udp') {
    const client = await connect(conditions, link);
    const seat = await settled(client.session.play(game));
    for (let waited = 0; client.session.stats.link !== link; waited += 100) {
      if (waited > 60_000) throw new Error('The link never opened');
      await clock.run(100);
    }
    await clock.run(200 + 4 * (conditions?.latencyMs ?? 0));
    return { ...client, seat };
  }

  /** Stops the server, and starts another on its store after `downMs`. That one has no links. */
  async function restart(downMs = 1000) {
    isDown = true;
    running.stop();
    void running.supervisor.close();
    await clock.run(100);
    running.gateway.close();
    await clock.run(downMs);
    running = await settled(serverInMemory(games, clock, limits, publish, server.store));
    isDown = false;
  }

  return { ...server, restart, clock, settled, connect, play };
}
