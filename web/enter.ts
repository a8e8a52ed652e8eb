import type { Game } from 'tickwell';
import { connect, type Seat } from 'tickwell/client';
import { find } from './element.js';
import { showEnd, showStatus } from './notices.js';
import { showStats } from './stats.js';
import './theme.css';
import './game-page.css';

const STATUS_TEXT = { playing: '', spectating: 'Spectating', reconnecting: 'Reconnecting…', closed: '' };

/**
 * Takes the seat that the page's address asks for, and keeps the player told of how it stands. `?world=3` joins that
 * world, and `?world=3&spectate` watches it. If there is no seat to be had, the page says why and this never settles.
 */
export async function enter<G extends Game>(game: G): Promise<Seat<G>> {
  const query = new URLSearchParams(location.search);
  const world = query.get('world');
  showStatus('Connecting…');
  try {
    if (world !== null && !/^\d{1,15}$/.test(world)) throw new Error('The world in the address must be a number');
    const session = await connect(location.origin);
    const seat = await (world
      ? session.join(Number(world), { game, spectate: query.has('spectate') })
      : session.play(game));

    find('#world').textContent = `World ${seat.world}`;
    find('#account').textContent = session.account?.name ?? '';
    showStats(session);
    const show = (): void => {
      document.body.dataset.status = seat.status;
      showStatus(STATUS_TEXT[seat.status]);
    };
    show();
    seat.onStatus(show);
    void seat.closed.then(({ message }) => showEnd('Game over', message));
    return seat as Seat<G>;
  } catch (error) {
    showEnd('Could not join', (error as Error).message);
    return new Promise(() => {});
  }
}
