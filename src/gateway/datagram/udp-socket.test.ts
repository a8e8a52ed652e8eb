import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { keptPorts } from '../../../test/support/process/ports.js';
import { until } from '../../../test/support/until.js';
import { UDP_READER } from '../../base/package-paths.js';
import { BEHIND_MS, CAN_SHARE_PORT, CAUGHT_UP_MS, READS_PER_TURN, UdpSocket } from './udp-socket.js';

async function intakeOn(msPerDatagram: number) {
  const [port] = await keptPorts();
  const [own, one, other] = [true, false, false].map((reuseAddr) => createSocket({ type: 'udp4', reuseAddr }));
  await once(own.bind(port, '127.0.0.1'), 'listening');
  for (const client of [one, other]) await new Promise((connected) => client.connect(port, '127.0.0.1', connected));
  const clock = new ManualClock();
  const got = { all: [], directly: 0 };
  const udpSocket = new UdpSocket(own, UDP_READER, { clock, log: console }, (datagram, from) => {
    got.all.push(`${datagram} ${from.port === one.address().port ? 'one' : 'other'}`);
    clock.advance(msPerDatagram);
  });
  own.on('message', () => got.directly++);
  onTestFinished(async () => {
    await udpSocket.close();
    for (const socket of [own, one, other]) socket.close();
  });
  const send = async (client, texts) => {
    const expected = got.all.length + texts.length;
    for (const text of texts) client.send(text);
    await until(() => got.all.length === expected);
  };
  await send(one, Array(3 * READS_PER_TURN).fill('burst'));
  return { udpSocket, clock, got, send, one, other };
}

test('a server that keeps up reads the port itself', async () => {
  const { udpSocket, got } = await intakeOn(0);
  expect([got.directly, udpSocket.reader]).toEqual([got.all.length, undefined]);
});

test.runIf(CAN_SHARE_PORT)('one that falls behind has a thread read for it, and gets each datagram whole', async () => {
  const { got, send, one, other } = await intakeOn(BEHIND_MS / 10);
  await until(() => send(one, ['probe']).then(() => got.directly < got.all.length));
  const { directly } = got;
  await send(one, ['a', 'bcd', 'é']);
  await send(other, ['last']);
  expect([got.all.slice(-4), got.directly]).toEqual([['a one', 'bcd one', 'é one', 'last other'], directly]);
});

test.runIf(CAN_SHARE_PORT)(
  'the thread ends once the server has caught up, and the port is read as before',
  async () => {
    const { udpSocket, clock, got, send, one } = await intakeOn(BEHIND_MS / 10);
    await until(() => send(one, ['probe']).then(() => got.directly < got.all.length));
    const ended = once(udpSocket.reader, 'exit');
    clock.advance(CAUGHT_UP_MS);
    await send(one, ['the last by the thread']);
    await ended;
    const { directly } = got;
    await send(one, ['a', 'b']);
    await until(() => !udpSocket.mayHaveMore);
    expect(got.directly).toBe(directly + 2);
  },
);
