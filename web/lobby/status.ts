import { connect, type Session } from 'tickwell/client';
import { fromApi } from '../api.js';
import { showStatus } from '../notices.js';
import { ROOT } from '../root.js';

const DISCONNECTED = 'Disconnected. Reload the page to try again';

const explain = ({ code, message }: { code?: string; message: string }): string =>
  code === 'banned' ? message : DISCONNECTED;

/** Connects a page that takes no seat, and shows how its connection stands. If that fails, this never settles. */
export async function connectAsOnlooker(): Promise<Session> {
  showStatus('Connecting…');
  const session = await connect(ROOT, { reconnectMs: Infinity, onlooker: true }).catch((error) => {
    showStatus(explain(error));
    return new Promise<never>(() => {});
  });
  showStatus('');
  session.onStatus(async (status) => {
    if (status !== 'closed') return showStatus(status === 'connected' ? '' : 'Reconnecting…');
    // A session without a seat is not told why it was closed, but the API says so if that was a ban.
    showStatus(await fromApi('/account', session.token).then(() => DISCONNECTED, explain));
  });
  return session;
}
