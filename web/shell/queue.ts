import type { Game } from 'tickwell';
import type { QueueProgress, Seat, Session } from 'tickwell/client';
import { element } from '../element.js';
import { showStatus } from '../notices.js';
import { ROOT } from '../root.js';
import type { Departure } from './departure.js';

/** Waits for a match, and says how that is going. The result is absent if the game has no queue. */
export async function waitInQueue<G extends Game>(
  session: Session,
  game: G,
  departure: Departure,
): Promise<Seat<G> | undefined> {
  if (!(await session.games()).find(({ id }) => id === game.id)?.queue) return undefined;
  const count = element('span', { className: 'faint' });
  const cancel = element('a', { href: ROOT }, 'Cancel');
  // A page that only closes keeps its place for a while.
  cancel.onclick = (click) => {
    click.preventDefault();
    void departure.byLink(ROOT, () => session.leaveQueue().catch(() => {}));
  };
  showStatus('Looking for a match…', count, cancel);
  const onProgress = ({ waiting }: QueueProgress): void => void (count.textContent = `${waiting} waiting`);
  return (await session.queue(game, { onProgress })) as Seat<G>;
}
