import type { SeatStatus } from '../../client/seat/seat.js';
import type { Stats } from '../../client/session/session.js';

const LINKS: Record<Stats['link'], string> = { udp: 'UDP', websocket: 'WebSocket', webrtc: 'WebRTC' };

/** What matters most comes first, since a narrow terminal cuts the end. */
export function statusLine(
  seat: { status: SeatStatus; world: number; paused?: string },
  stats: Stats,
  typing: boolean,
): string {
  const parts = [typing ? 'Ctrl-C quits' : 'q quits'];
  if (seat.status !== 'playing') parts.push(seat.status);
  if (seat.status !== 'reconnecting') {
    if (seat.paused) parts.push('paused');
    parts.push(LINKS[stats.link], `${Math.round(stats.roundTripMs)} ms`);
    // A WebSocket hides its losses.
    if (stats.link !== 'websocket') parts.push(`${Math.round(stats.loss * 100)}% loss`);
  }
  return [...parts, `world ${seat.world}`].join(' | ');
}
