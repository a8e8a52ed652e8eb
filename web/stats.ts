import type { Session } from 'tickwell/client';
import { find } from './element.js';

const LINK_NAMES = { websocket: 'WebSocket', udp: 'UDP', webrtc: 'WebRTC' };
const EVERY_MS = 500;

/** Keeps the bar showing the link, its round trip and its loss. */
export function showStats(session: Session): void {
  const show = (): void => {
    const { link, roundTripMs, loss } = session.stats;
    const lost = loss ? ` · ${Math.round(loss * 100)}% loss` : '';
    const connected = session.status === 'connected';
    find('#stats').textContent = connected ? `${LINK_NAMES[link]} · ${Math.round(roundTripMs)} ms${lost}` : '';
  };
  show();
  setInterval(show, EVERY_MS);
}
