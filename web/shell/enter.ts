import type { Game } from 'tickwell';
import { connect, type Seat, type Session, type TickwellError } from 'tickwell/client';
import { find } from '../element.js';
import { PLAY_AGAIN, showEnd, showStatus, showWait } from '../notices.js';
import { ROOT } from '../root.js';
import { addChat } from './chat.js';
import { addInvite } from './invite.js';
import { addLeaderboard, type Board } from './leaderboard.js';
import { addNameField } from './name-field.js';
import { followSeat } from './seat-status.js';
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
  const seat = await (seek && !namesWorld
    ? seek(session, isPrivate)
    : session.follow(game, location.search, { resume: !isPrivate }));
  // A reload then comes back to this world, instead of making another.
  if (isPrivate) history.replaceState(null, '', `?invite=${seat.invite}`);
  return seat as Seat<G>;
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
    const session = await connect(ROOT, { reconnectMs: Infinity, onWait: showWait });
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
    followSeat(anySeat);
    return { session, seat };
  } catch (error) {
    const { code, message } = error as TickwellError;
    const mayPass = ['unreachable', 'disconnected', 'busy', 'unavailable', 'rate-limited', 'storage'].includes(code);
    if (code === 'replaced')
      showEnd('Waiting elsewhere', 'You are in the queue in another tab, or on another device.', [
        ['Wait here', location.href],
      ]);
    else showEnd('Could not join', message, [mayPass ? ['Try again', location.href] : PLAY_AGAIN]);
    return new Promise(() => {});
  }
}
