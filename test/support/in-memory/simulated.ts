import { onTestFinished } from 'vitest';
import { LiveSession } from '../../../src/client/session/live-session.js';
import { type Conditions, NetworkSimulator } from '../../../src/link/network-simulator.js';
import { clientLink } from '../../../src/link/node/client-link.js';
import { ManualClock } from './manual-clock.js';

import { serverInMemory } from './server.js';

/** The real server and SDK in this process, in simulated time, with a simulated network between them. */
export async function simulated(game, seed = 1, limits = {}, publish = () => {}) {
  const clock = new ManualClock();
  const server = await serverInMemory([game], clock, limits, publish);
  const { gateway, udp, routes } = server;
  let serial = seed * 1000;

  /** Steps time until a promise settles. */
  async function settled<Value>(promise: Promise<Value>) {
    let done = false;
    promise.finally(() => (done = true)).catch(() => {});
    for (let waited = 0; !done; waited += 5) {
      if (waited > 200_000) throw new Error('It never settled');
      await clock.run(5);
    }
    return promise;
  }

  async function connect(conditions: Conditions = {}, link: 'udp' | 'websocket' = 'udp', token?: string) {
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
      breakSocket: () => {},
    };
    let receive = (_datagram: Buffer) => {};
    wire.move();

    const openSocket = async (listener) => {
      if (wire.blocked.socket) throw new Error('The network is down');
      let open = true;
      const pass = (network, deliver) => network.segment(() => open && !wire.blocked.socket && deliver());
      const far = gateway.open(
        'Client',
        {
          send: (message) => pass(socketDown, () => listener.receive(message)),
          backlog: () => 0,
          close: (code, reason) => pass(socketDown, () => listener.closed(code, reason)),
        },
        '',
      );
      wire.breakSocket = () => {
        open = false;
        far.closed(1006, '');
        listener.closed(1006, '');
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

  return { ...server, clock, settled, connect, play };
}
