import { defineGame } from 'tickwell';
import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import type { SocketListener } from '../../link/socket.js';
import { LiveSession } from './live-session.js';

// These need messages in an order that a real server gives only now and then, so the test plays the server.

const { schema } = defineGame({ id: 'town', name: 'Town', seats: { max: 2 } });
const seated = (seat: number, invite: string, more = {}) => ({
  type: 'seated',
  seat,
  invite,
  world: 1,
  epoch: 1,
  player: 1,
  options: {},
  schema,
  ...more,
});

/** A session that has a seat in `town`, has lost its connection, and has asked for the seat again. */
async function reconnected() {
  const clock = new ManualClock();
  const commands = [];
  let client: SocketListener;
  const tell = (message) => client.receive(JSON.stringify(message));
  async function openSocket(listener) {
    client = listener;
    function send(text) {
      const { id, ...command } = JSON.parse(text);
      commands.push({ id, ...command });
      if (command.command !== 'join') queueMicrotask(() => tell({ type: 'reply', id, result: {} }));
    }
    return { send, backlog: () => 0, close() {} };
  }
  const session = await LiveSession.open({ openSocket, clock, reconnectMs: 60_000 });
  tell(seated(1, 'town'));
  client.closed(1006, '');
  await clock.run(1000);
  const sent = (name: string) => commands.filter(({ command }) => command === name);
  return { session, clock, tell, sent };
}

test('each connection says how many came before it', async () => {
  const [first, second] = (await reconnected()).sent('hello');
  expect([first.reconnects, second.reconnects, second.instance]).toEqual([0, 1, first.instance]);
});

test('a resume that fails leaves alone a seat that a transfer has given meanwhile', async () => {
  const { session, clock, tell, sent } = await reconnected();
  tell(seated(1, 'cave', { transferred: true }));
  tell({ type: 'failure', id: sent('join')[0].id, failure: { code: 'seat-lost', message: 'Gone' } });
  await clock.run(0);
  expect([session.status, session.seat?.invite]).toEqual(['connected', 'cave']);
});
