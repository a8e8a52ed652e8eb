import { PROTOCOL_VERSION, SDK_PATH } from '../../../src/wire/messages/lobby.js';
import { until } from '../until.js';
import { rawSocket } from './raw-socket.js';

/** A guest that has joined a world without the SDK, so it can misbehave, and never comes back by itself. */
export async function handMadeClient(server: { url: string }, world: number) {
  const raw = await rawSocket(server, SDK_PATH);
  const notices = () => raw.messages.flatMap((message) => (typeof message === 'string' ? JSON.parse(message) : []));
  let asked = 0;
  function ask(command: string, args = {}) {
    const id = ++asked;
    raw.socket.send(JSON.stringify({ id, command, ...args }));
    return until(() => notices().find((notice) => notice.id === id));
  }
  await ask('hello', { protocol: PROTOCOL_VERSION });
  const { token } = (await ask('guest')).result;
  await ask('join', { world });
  return { ...raw, ask, token, seated: notices().find(({ type }) => type === 'seated') };
}
