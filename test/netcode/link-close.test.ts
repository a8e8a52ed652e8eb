import { expect, onTestFinished, test } from 'vitest';
import { bareSession } from '../../bench/stress/wires.js';
import { systemClock } from '../../src/base/clock.js';
import { udpLinks } from '../../src/link/node/udp-links.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: ['rps'] });

test.for([
  [0, 4001],
  [1005, 4001],
  [1006, 4001],
  [1015, 4001],
  [65_535, 4001],
  [1000, 1000],
  [4999, 4999],
])('a link that its client closes with %d closes the socket with %d', async ([given, sent]) => {
  const { socket, ask } = await bareSession(server);
  onTestFinished(() => socket.terminate());
  const closed = new Promise((resolve) => socket.once('close', resolve));
  const link = await udpLinks(new URL(server.url)).make(ask, { clock: systemClock, eager: true, maxMessageBytes: 100 });
  await until(() => server.log().includes('has moved to UDP'));
  link.close(given, 'Gone');
  expect(await closed).toBe(sent);
});
