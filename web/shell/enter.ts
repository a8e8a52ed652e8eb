import type { Game } from 'tickwell';
import { connect, type Seat, type Session } from 'tickwell/client';
import { element, find } from '../element.js';
import { PLAY_AGAIN, showEnd, showPause, showStatus } from '../notices.js';
import { ROOT } from '../root.js';
import { addChat } from './chat.js';
import { addInvite } from './invite.js';
import { addLeaderboard, type Board } from './leaderboard.js';
import { addNameField } from './name-field.js';
import { addStats } from './stats.js';
import './shell.css';

interface Wishes<G extends Game> {
  /** The leaderboard to show. */
  readonly board: Board;
  /** Finds a seat when the address names no world. Without it, that is quick play. */
  seek?(session: Session, isPrivate: boolean): Promise<Seat<G>>;
}

async function takeSeat<G extends Game>(session: Session, game: G, { seek }: Wishes<G>): Promise<Seat<G>> {
  const query = new URLSearchParams(location.search);
  const namesWorld = query.has('invite') || query.has('world');
  const isPrivate = !namesWorld && query.has('private');
  const seat = await (seek && !namesWorld ? seek(session, isPrivate) : session.follow(game, location.search));
  // A reload then comes back to this world, instead of making another.
  if (isPrivate) history.replaceState(null, '', `?invite=${seat.invite}`);
  return seat as Seat<G>;
}

/** One who chose to watch plays in the same world. One who found it full goes to quick play. */
function playLink(): HTMLElement {
  const query = new URLSearchParams(location.search);
  const choseToWatch = query.has('spectate');
  query.delete('spectate');
  return element('a', { href: choseToWatch ? `?${query}` : location.pathname }, 'Play');
}

function followStatus(seat: Seat): void {
  const show = (): void => {
    Object.assign(document.body.dataset, { status: seat.status, world: seat.world });
    showPause(seat.status === 'reconnecting' ? undefined : seat.paused, seat.status === 'playing');
    if (seat.status === 'spectating') showStatus('Spectating', playLink());
    else showStatus(seat.status === 'reconnecting' ? 'Reconnecting…' : '');
  };
  show();
  seat.onStatus(show);
  seat.onPause(show);
  void seat.closed.then(({ code, message }) => {
    const hasReplay = seat.schema.replays === 'public' && ['finished', 'killed', 'ended'].includes(code);
    const replay = ['Replay', `${ROOT}replay/?world=${seat.world}&invite=${seat.invite}`] as const;
    showEnd('Game over', message, hasReplay ? [PLAY_AGAIN, replay] : [PLAY_AGAIN]);
  });
}

/**
 * Fills the page's `header` with all that games share, and takes the seat that the address asks for: `?invite=code` or
 * `?world=3`, either with `&spectate`, or `?private` for a new private world. If there is no seat to be had, the page
 * says why and this never settles.
 */
export async function enter<G extends Game>(game: G, wishes: Wishes<G>): Promise<{ session: Session; seat: Seat<G> }> {
  // A button that was clicked would otherwise keep the space bar from the game.
  addEventListener('click', ({ detail, target }) => detail && (target as Element).closest('button')?.blur());
  showStatus('Connecting…');
  try {
    const session = await connect(ROOT);
    const bar = find('header');
    addNameField(bar, session);
    addStats(bar, session);
    addLeaderboard(bar, session, game, wishes.board);
    // A page that seeks its own seat also shows the link in its own way.
    const showsInvite = new URLSearchParams(location.search).has('private') && !wishes.seek;
    const seat = await takeSeat(session, game, wishes);
    const anySeat = seat as unknown as Seat;
    addChat(bar, session, anySeat);
    addInvite(bar, anySeat);
    if (showsInvite) find('#invite').showPopover();
    followStatus(anySeat);
    return { session, seat };
  } catch (error) {
    showEnd('Could not join', (error as Error).message);
    return new Promise(() => {});
  }
}
