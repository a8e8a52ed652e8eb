import { once } from 'node:events';
import { expect, test } from 'vitest';
import { MAX_UNANSWERED_PINGS } from '../../src/gateway/websocket/pings.js';
import { Flag } from '../../src/wire/frames/client-frame.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const MB = 2 ** 20;
const BOARD = `import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'board', name: 'Board', seats: { max: 4 },
  globals: { text: t.string(${MB}) },
  serverInputs: { fill: { n: t.int() } },
}).rules({ onServer: { fill(world, { n }) { world.globals.text = ('fill ' + n + ';').padEnd(${MB / 2}); } } });`;

async function boardWorld(source = BOARD) {
  const clock = new DeadlineClock();
  const server = await serverHere({ games: [gameFile(source)] }, clock);
  const owner = await sessionOn(server);
  await owner.signIn('mario', 'Its-aMe');
  const { id } = await owner.run('board');
  owner.close();
  return { server, clock, id };
}

test('a socket that is not read is sent a bounded share of the play, and then a fresh view', async () => {
  const { server, clock, id } = await boardWorld();
  const { socket, messages, ask } = await handMadeClient(server, id);
  await until(() => messages.some(Buffer.isBuffer));
  socket.pause();
  messages.length = 0;
  for (let n = 1; n <= 80; n++) await server.send(id, 'fill', { n });
  socket.resume();
  const last = await until(async () => {
    // The server looks on a timer for a socket that has drained, as it has once a ping is answered.
    await ask('ping');
    clock.advance(100);
    return messages.find((message) => message.includes('fill 80;'));
  });
  expect(last[0] & Flag.fresh).toBeTruthy();
  // Of the 40 MB, the system's own buffers hold a few.
  expect(messages.reduce((sum, { length }) => sum + length, 0)).toBeLessThan(20 * MB);
});

test('the server drops a silent WebSocket within 15 s, and keeps one that only answers its pings', async () => {
  const { server, clock, id } = await boardWorld();
  const [dead, hidden] = [await handMadeClient(server, id), await handMadeClient(server, id)];
  dead.socket.pause();
  for (let seconds = 0; seconds < 15; seconds += 5) {
    clock.advance(5000);
    // After two round trips of its own, the client's answer to any ping has reached the server.
    for (let trips = 0; trips < 2; trips++) {
      hidden.socket.ping();
      await once(hidden.socket, 'pong');
    }
  }
  dead.socket.resume();
  expect((await dead.closed).code).toBe(1006);
  expect(await hidden.ask('games')).toMatchObject({ type: 'reply' });
});

test('pings do not pile up for a client that is behind, and go on once it answers', async () => {
  const { server, clock, id } = await boardWorld(BOARD.replace('max: 4', 'max: 4, silenceMs: 500'));
  const { socket, ask } = await handMadeClient(server, id);
  let pings = 0;
  socket.on('ping', () => pings++);
  for (const round of [1, 2]) {
    socket.pause();
    clock.advance(4000);
    socket.resume();
    for (let trips = 0; trips < 2; trips++) await ask('ping');
    expect(pings).toBe(round * MAX_UNANSWERED_PINGS);
  }
});
