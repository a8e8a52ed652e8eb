import { expect, test } from 'vitest';
import { LIMITS } from '../../src/lobby/limits/limit-table.js';
import { SDK_PATH } from '../../src/wire/messages/lobby.js';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { serverHere } from '../support/process/servers.js';
import { until } from '../support/until.js';

const ADVICE = 'Begin with {"id":1,"command":"hello","protocol":1}';
const hello = (protocol: number) => ({ command: 'hello', protocol });
const [guest, ping] = [{ command: 'guest' }, { command: 'ping' }];

async function clientOf(server: { url: string }) {
  const { socket, messages, closed } = await rawSocket(server, SDK_PATH);
  /** Sends the commands without waiting between them. Each gives its failure, or `ok`. */
  async function ask(...commands: object[]) {
    for (const [id, command] of commands.entries()) socket.send(JSON.stringify({ id, ...command }));
    const answers = () => messages.map((text) => JSON.parse(String(text))).filter((answer) => 'id' in answer);
    await until(() => answers().length === commands.length);
    const inOrder = answers().sort((a, b) => a.id - b.id);
    messages.length = 0;
    return inOrder.map(({ failure }) => failure ?? 'ok');
  }
  return { ask, closed };
}

test('commands fail until a hello of the right version, and may follow it at once', async () => {
  const { ask } = await clientOf(await serverHere({ games: [LOBBY_GAMES], demo: false }));
  const early = { code: 'protocol', message: ADVICE };
  expect(await ask(guest, ping, hello(2), guest, hello(1), guest)).toEqual([
    early,
    'ok',
    { code: 'protocol', message: expect.stringContaining('and the client 2') },
    early,
    'ok',
    'ok',
  ]);
});

test('a connection that never says hello is closed, and told what to send', async () => {
  const clock = new ManualClock();
  const server = await serverHere({ games: [LOBBY_GAMES], demo: false }, clock);
  const [rude, polite] = [await clientOf(server), await clientOf(server)];
  await polite.ask(hello(1));
  for (let second = 0; second < LIMITS.halfOpenSeconds.byDefault; second++) {
    await Promise.all([rude.ask(ping), polite.ask(ping)]);
    clock.advance(1000);
  }
  expect(await rude.closed).toEqual({ code: 4001, reason: `No hello came in 30 s. ${ADVICE}` });
  expect(await polite.ask(guest)).toEqual(['ok']);
});
