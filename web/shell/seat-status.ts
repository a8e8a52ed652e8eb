import type { Seat } from 'tickwell/client';
import { element } from '../element.js';
import { flash, PLAY_AGAIN, showEnd, showPause, showStatus } from '../notices.js';
import { ROOT } from '../root.js';

const choseToWatch = (): boolean => new URLSearchParams(location.search).has('spectate');

/** One who chose to watch plays in the same world, if it has more than one seat. Anyone else goes to quick play. */
function playLink({ schema }: Seat): HTMLElement {
  const query = new URLSearchParams(location.search);
  query.delete('spectate');
  const isSolo = schema.seats.max === 1;
  const href = choseToWatch() && !isSolo ? `?${query}` : location.pathname;
  return element('a', { href }, isSolo ? 'Play your own game' : 'Play');
}

function showClosed(seat: Seat, { code, message }: { code: string; message: string }): void {
  const sameWorld = `?invite=${seat.invite}${choseToWatch() ? '&spectate' : ''}`;
  const hasReplay = seat.schema.replays === 'public' && ['finished', 'killed', 'ended'].includes(code);
  const replay = ['Replay', `${ROOT}replay/?world=${seat.world}&invite=${seat.invite}`] as const;
  if (code === 'replaced')
    showEnd('Playing elsewhere', 'You have opened this game in another tab, or on another device.', [
      ['Play here', sameWorld],
    ]);
  else if (code === 'seat-lost')
    showEnd('You were away too long', 'Your seat is gone, but the world is still there.', [['Play again', sameWorld]]);
  else if (code === 'lost' || code === 'disconnected') showEnd('Game over', message, [['Play again', sameWorld]]);
  else showEnd('Game over', message, hasReplay ? [PLAY_AGAIN, replay] : [PLAY_AGAIN]);
}

/** Keeps the page saying how its seat stands, and offers the way on when that is gone. */
export function followSeat(seat: Seat): void {
  const show = (): void => {
    Object.assign(document.body.dataset, { status: seat.status, world: seat.world });
    showPause(seat.status === 'reconnecting' ? undefined : seat.paused, seat.status === 'playing');
    if (seat.status === 'spectating') showStatus('Spectating', playLink(seat));
    else showStatus(seat.status === 'reconnecting' ? 'Reconnecting…' : '');
  };
  show();
  if (seat.status === 'spectating' && !choseToWatch()) flash('No seat is free here, so you are watching');
  seat.onStatus(show);
  seat.onPause(show);
  let isLeaving = false;
  void seat.closed.then((why) => {
    // Back can bring this very page out of the browser's cache.
    if (isLeaving) addEventListener('pageshow', () => showClosed(seat, why), { once: true });
    else showClosed(seat, why);
  });

  // A link to another world of this game is a decision, after which the seat would only stand in the way.
  addEventListener('click', async (click) => {
    const link = (click.target as Element).closest('a');
    const opensTab = click.ctrlKey || click.metaKey || click.shiftKey;
    if (link?.pathname !== location.pathname || seat.status !== 'playing' || opensTab) return;
    click.preventDefault();
    isLeaving = true;
    await seat.leave();
    location.assign(link.href);
  });
}
