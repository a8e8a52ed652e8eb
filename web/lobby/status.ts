import type { Session } from 'tickwell/client';
import { fromApi } from '../api.js';
import { showStatus } from '../notices.js';

const DISCONNECTED = 'Disconnected. Reload the page to try again';

export const whyUnconnected = ({ code, message }: { code?: string; message: string }): string =>
  code === 'banned' ? message : DISCONNECTED;

export function followStatus(session: Session): void {
  session.onStatus(async (status) => {
    if (status !== 'closed') return showStatus(status === 'connected' ? '' : 'Reconnecting…');
    // A session without a seat is not told why it was closed, but the API says so if that was a ban.
    showStatus(await fromApi('/account', session.token).then(() => DISCONNECTED, whyUnconnected));
  });
}
