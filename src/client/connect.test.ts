import { expect, test } from 'vitest';
import { socketUrl } from './connection/socket.js';
import { connect } from './node.js';

test.for([
  [' localhost:8080\r\n', 'ws://localhost:8080/ws'],
  ['HTTPS://127.0.0.1/games/#top', 'wss://127.0.0.1/games/ws'],
  ['ws://[::1]:8080/ws', 'ws://[::1]:8080/ws'],
])('%j names a server', ([given, url]) => {
  expect(socketUrl(given).href).toBe(url);
});

test.for(['', 'two words', 'ftp://127.0.0.1', 'http://127.0.0.1:port'])('%j is refused by name', async (given) => {
  await expect(connect(given)).rejects.toThrow(`${JSON.stringify(given)} is not a server's address`);
});

test('an unknown link is refused, and not taken for a WebSocket', async () => {
  await expect(connect('127.0.0.1:0', { link: 'udp' as never })).rejects.toThrow("'auto' or 'websocket', not \"udp\"");
});
