import type { Seat, Session } from 'tickwell/client';
import { element } from '../element.js';
import { flash, PLAY_AGAIN, showEnd, showPause, showStatus } from '../notices.js';
import { pageOfWorld } from '../party/moves.js';
import { ROOT } from '../root.js';
import type { Departure } from './departure.js';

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
  const again = seat.schema.entry === 'server' ? [] : [PLAY_AGAIN];
  if (code === 'replaced')
    showEnd('Playing elsewhere', 'You have opened this game in another tab, or on another device.', [
      ['Play here', sameWorld],
    ]);
  else if (code === 'seat-lost')
    showEnd('You were away too long', 'Your seat is gone, but the world is still there.', [['Play again', sameWorld]]);
  else if (code === 'lost' || code === 'disconnected') showEnd('Game over', message, [['Play again', sameWorld]]);
  else showEnd('Game over', message, hasReplay ? [...again, replay] : again);
}

function showMoved({ invite, schema }: Seat): void {
  showEnd('You have moved', `Your seat is now in another world, of ${schema.name}.`, [
    ['Go there', pageOfWorld(invite)],
  ]);
}

/** Keeps the page saying how its seat stands, and offers the way on when that is gone. */
export function followSeat(session: Session, seat: Seat, departure: Departure): void {
  const show = (): void => {
    Object.assign(document.body.dataset, { status: seat.status, world: seat.world });
    showPause(seat.status === 'reconnecting' ? undefined : seat.paused, seat.status === 'playing');
    if (seat.status === 'spectating') showStatus('Spectating', playLink(seat));
    else showStatus(seat.status === 'reconnecting' ? 'Reconnecting…' : '');
  };
  show();
  seat.onStatus(show);
  seat.onPause(show);
  void seat.closed.then((why) => {
    const next = session.seat;
    if (why.code === 'transferred' && next) departure.afterTransfer(next.invite);
    return departure.unlessLeaving(() => (next ? showMoved(next) : showClosed(seat, why)));
  });

  // A link to another world of this game is a decision, after which the seat would only stand in the way. A kept seat
  // stands in the way of nothing.
  addEventListener('click', (click) => {
    const link = (click.target as Element).closest('a');
    const opensTab = click.ctrlKey || click.metaKey || click.shiftKey;
    if (link?.pathname !== location.pathname || seat.status !== 'playing' || opensTab || seat.schema.seats.keep) return;
    click.preventDefault();
    void departure.byLink(link.href, () => seat.leave());
  });
}

/** Says why a visitor who came to play is watching. */
export function explainWatching(seat: Seat, leadsOthers: boolean): void {
  if (seat.status !== 'spectating' || choseToWatch()) return;
  flash(`${leadsOthers ? 'There is no room for your whole party' : 'No seat is free'} here, so you are watching`);
}
