import { afterEach, expect, test, vi } from 'vitest';
import { ConnectionRates } from '../../src/gateway/network/connection-rates.js';
import { TextPlayer } from '../../src/gateway/text/player.js';
import { TextSession } from '../../src/gateway/text/session.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { logged, seatedPlayer, tcpClient } from '../support/clients/text-clients.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: ['rps', 'arena'] });

afterEach(() => void vi.restoreAllMocks());

function failOnce(owner: { prototype: object }, method: string) {
  vi.spyOn(owner.prototype, method).mockImplementationOnce(() => {
    throw new Error('A slip');
  });
}

test("the server's own fault on a line is an error for that line alone", async () => {
  const { tcp } = await seatedPlayer(server, 'rps');
  failOnce(ConnectionRates, 'command');
  expect(await tcp.ask('games')).toBe('err Internal_error');
  expect(server.log()).toContain('A command failed');
  expect(await tcp.ask('leave')).toBe('ok');
});

test('one in writing a reply is logged', async () => {
  const tcp = await tcpClient(server);
  failOnce(TextSession, 'reply');
  tcp.socket.write('games\n');
  await tcp.closed;
  expect(server.log()).toContain('The server failed to serve its connection: A slip');
});

test.for(['admits', 'watchForSilence'])('one in %s costs a text player one datagram', async (method) => {
  const { tcp, udp } = await seatedPlayer(server, 'rps');
  failOnce(TextPlayer, method);
  udp.send('rock\n');
  await logged(server, 'The server failed to handle a message: A slip');
  if (method !== 'admits') await udp.upTo('err Internal_error');
  expect(await tcp.ask('leave')).toBe('ok');
});

test("one costs an adapter's client one message", async () => {
  const { socket, messages } = await rawSocket(server, '/io-game');
  await until(() => messages.length);
  failOnce(ConnectionRates, 'input');
  socket.send('{}');
  await logged(server, 'The server failed to handle a message: A slip');
  const heard = messages.length;
  await until(() => messages.length > heard + 2);
  expect(socket.readyState).toBe(socket.OPEN);
});
