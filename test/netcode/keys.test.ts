import { expect, test } from 'vitest';
import { linkIdOf } from '../../src/link/node/encryption.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { simulated } from '../support/in-memory/simulated.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { swarm, traffic } from './swarm.js';

test('a restarted server gives out no key of the one before', async () => {
  async function keysFrom(server: { url: string }) {
    const { world } = await (await sessionOn(server)).play('snake-pit');
    const { clientKey, serverKey } = (await (await handMadeClient(server, world)).ask('udp')).result;
    return [clientKey, serverKey];
  }
  const first = await serverProcess('--games', 'snake-pit');
  const keys = await keysFrom(first);
  await first.stop();
  keys.push(...(await keysFrom(await serverProcess(...first.again))));
  expect(new Set(keys).size).toBe(4);
});

test('no packet number is sealed twice with one key, through loss and changes of address', async () => {
  const { clock, play } = await simulated(swarm(10).game);
  const { seat, wire } = await play({ latencyMs: 20, loss: 0.2 });
  const flow = traffic(seat, clock);
  for (let moves = 0; moves < 3; moves++) {
    wire.move();
    await flow.run(1500);
  }
  for (const datagrams of [wire.sent, wire.received]) {
    const nonces = datagrams.map((datagram) => `${linkIdOf(datagram)} ${datagram.toString('hex', 5, 11)}`);
    expect(nonces.length).toBeGreaterThan(100);
    expect(new Set(nonces).size).toBe(nonces.length);
  }
});
