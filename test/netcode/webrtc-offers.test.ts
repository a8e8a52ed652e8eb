import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { PROTOCOL_VERSION } from '../../src/wire/messages/lobby.js';
import { serverProcess } from '../support/process/servers.js';

const FINGERPRINT = Array(32).fill('AB').join(':');
const GOOD = `a=mid:0\r\na=ice-ufrag:abcd\r\na=ice-pwd:${'p'.repeat(24)}\r\na=fingerprint:sha-256 ${FINGERPRINT}\r\n`;

test('an offer is answered with one candidate, at the public address, and a malformed one is refused', async () => {
  const server = await serverProcess('--games', 'rps', '--public-address', '127.0.0.9');
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/ws`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 0, command: 'hello', protocol: PROTOCOL_VERSION }));
  await once(socket, 'message');
  const offer = async (text: string) => {
    socket.send(JSON.stringify({ id: 1, command: 'webrtc', offer: text }));
    return JSON.parse(String((await once(socket, 'message'))[0]));
  };
  for (const bad of [
    '',
    'v=0\r\nm=audio 9 RTP/AVP 0\r\n',
    GOOD.replace('abcd', 'a'),
    GOOD.replace('sha-256', 'md5'),
    GOOD.replace(':0', ':\0'),
  ]) {
    expect((await offer(bad)).failure).toMatchObject({ code: 'bad-request' });
  }
  const [, port] = /WebRTC on UDP at 127.0.0.1:(\d+)/.exec(server.log());
  for (const good of [
    GOOD,
    GOOD.replace(':0', ':data'),
    `${GOOD}m=video junk\r\na=setup:nonsense\r\n`,
    GOOD.replace('abcd', 'u'.repeat(256)),
  ]) {
    const { result } = await offer(good);
    expect(result.answer.match(/a=candidate.*/g)).toEqual([
      `a=candidate:1 1 UDP 2130706431 127.0.0.9 ${port} typ host`,
    ]);
  }
  expect(await server.stop('SIGTERM')).toMatchObject({ code: 0 });
});
