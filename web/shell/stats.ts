import type { Session } from 'tickwell/client';
import { element } from '../element.js';
import { barButton } from './panel.js';

const LINK_NAMES = { websocket: 'WebSocket', udp: 'UDP', webrtc: 'WebRTC' };
const EVERY_MS = 500;

/** Adds a switch for a panel of the link, its round trip and its loss. */
export function addStats(bar: HTMLElement, session: Session): void {
  const panel = element('p', { id: 'stats', hidden: true });
  const button = Object.assign(barButton('signal', 'Connection'), { ariaExpanded: 'false' });
  const show = (): void => {
    if (panel.hidden) return;
    const { link, roundTripMs, loss } = session.stats;
    const figures = `${LINK_NAMES[link]} · ${Math.round(roundTripMs)} ms · ${Math.round(loss * 100)}% loss`;
    panel.textContent = session.status === 'connected' ? figures : 'Not connected';
  };
  button.onclick = () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
    show();
  };
  setInterval(show, EVERY_MS);
  bar.append(button, panel);
}
