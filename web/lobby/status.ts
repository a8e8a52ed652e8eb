import { connect, type Session } from 'tickwell/client';
import { fromApi } from '../api.js';
import { element } from '../element.js';
import { showStatus, showWait } from '../notices.js';
import { ROOT } from '../root.js';

type Fault = { readonly code?: string; readonly message: string };

/** The reason of a WebSocket's close is cut to 123 bytes, less any part of a character. */
const CUT_BYTES = 120;

function showClosed(why: string): void {
  showStatus('Disconnected.', element('bdi', {}, why), element('a', { href: '' }, 'Reconnect'));
}

/** Commands fail with the reason that the session was closed for. The API knows that of a ban, and at full length. */
async function whyClosed(session: Session): Promise<string> {
  const faultOf = (asked: Promise<unknown>): Promise<Fault> =>
    asked.then(
      () => ({ message: '' }),
      (fault) => fault,
    );
  const [refusal, { message }] = await Promise.all([fromApi('/account', session.token), session.games()].map(faultOf));
  if (refusal.code === 'banned') return refusal.message;
  return new TextEncoder().encode(message).length < CUT_BYTES ? message : `${message}…`;
}

/** Connects a page that takes no seat, and shows how its connection stands. If that fails, this never settles. */
export async function connectAsOnlooker(): Promise<Session> {
  showStatus('Connecting…');
  const session = await connect(ROOT, { reconnectMs: Infinity, onlooker: true, onWait: showWait }).catch((error) => {
    showClosed(error.message);
    return new Promise<never>(() => {});
  });
  showStatus('');
  session.onStatus(async (status) => {
    if (status !== 'closed') return showStatus(status === 'connected' ? '' : 'Reconnecting…');
    showClosed(await whyClosed(session));
  });
  return session;
}
