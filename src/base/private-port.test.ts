import { once } from 'node:events';
import { expect, test } from 'vitest';
import { connectPrivately, listenPrivately } from './private-port.js';

test('a stream is accepted with the secret, with all that follows its greeting, and closed with any other', async () => {
  const senders = [];
  const port = await listenPrivately('right', (stream, sender) => {
    senders.push(sender);
    stream.pipe(stream);
  });
  await once(connectPrivately(port, 'wrong', 1).resume(), 'close');
  const stream = connectPrivately(port, 'right', 2);
  stream.write('hello');
  expect(String(await once(stream, 'data'))).toBe('hello');
  stream.destroy();
  expect(senders).toEqual([2]);
});
