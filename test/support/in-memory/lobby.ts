import { onTestFinished } from 'vitest';
import { LiveSession } from '../../../src/client/session/live-session.js';
import { Close } from '../../../src/wire/messages/lobby.js';
import { DeadlineClock } from './deadline-clock.js';
import { serverInMemory } from './server.js';

/**
 * A server in memory for tests that only await the SDK's answers. Messages pass at once, and no deadline passes until
 * the test steps `clock`. It starts in milliseconds, so each test has its own.
 */
export async function lobbyInMemory(...games) {
  const clock = new DeadlineClock();
  const { gateway, log } = await serverInMemory(games, clock);
  const cuts = new Map<object, () => void>();
  let members = 0;

  async function session(token?: string) {
    let isCut = false;
    let cut = () => {};
    const pass = (deliver: () => void) => void setImmediate(() => isCut || deliver());
    const openSocket = async (near) => {
      const endOf = (other) => ({
        send: (message) => pass(() => other().receive(message)),
        backlog: () => 0,
        close: (code, reason) => pass(() => other().closed(code, reason)),
      });
      const far = gateway.open(
        'Client',
        endOf(() => near),
        '',
      );
      cut = () => {
        isCut = true;
        far.closed(Close.abrupt, '');
      };
      return endOf(() => far);
    };
    // Its deadlines are its own, so a test that steps the server's does not make it give up.
    const opened = await LiveSession.open({ openSocket, clock: new DeadlineClock(), token, reconnectMs: 0 });
    cuts.set(opened, cut);
    onTestFinished(() => opened.close());
    return opened;
  }

  async function member() {
    const made = await session();
    await made.register(`member${++members}`, 'secret');
    return made;
  }

  return {
    clock,
    log,
    session,
    member,
    sessions: (length: number) => Promise.all(Array.from({ length }, () => session())),
    /** Breaks a session's connection without a word. It does not come back. */
    cut: (of: object) => cuts.get(of)(),
  };
}
