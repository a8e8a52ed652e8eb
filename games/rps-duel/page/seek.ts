import type { QueueProgress, Seat, Session, TickwellError } from 'tickwell/client';
import { find } from '../../../web/element.js';
import { showStatus } from '../../../web/notices.js';
import { rpsDuel } from '../game.js';

type DuelSeat = Seat<typeof rpsDuel>;

function showProgress({ waiting, waitedMs, rating, ratingGap }: QueueProgress): void {
  const range = `${Math.max(0, Math.round(rating - ratingGap))} to ${Math.round(rating + ratingGap)}`;
  const others = waiting > 1 ? `${waiting} are waiting` : 'Nobody else is waiting yet';
  find('#progress').textContent = `Ratings from ${range}\n${others} · ${Math.floor(waitedMs / 1000)} s`;
}

/** Waits in the queue. The result is absent if the player gives up. */
async function queue(session: Session): Promise<DuelSeat | undefined> {
  showStatus('');
  document.body.dataset.status = 'queued';
  find('#queue').hidden = false;
  find('#cancel').onclick = () => session.leaveQueue().catch(() => {});
  try {
    return await session.queue(rpsDuel, { onProgress: showProgress });
  } catch (error) {
    if ((error as TickwellError).code !== 'cancelled') throw error;
    history.replaceState(null, '', location.pathname);
    return undefined;
  } finally {
    find('#queue').hidden = true;
  }
}

/** `?queue` looks for a rated match, and `?private` waits for a friend. Anyone else is up against a bot at once. */
export async function seek(session: Session, isPrivate: boolean): Promise<DuelSeat> {
  const matched = new URLSearchParams(location.search).has('queue') ? await queue(session) : undefined;
  if (matched) return matched;
  const seat = await session.play(rpsDuel, { private: true, options: { rated: false } });
  if (!isPrivate) await seat.send('callBot');
  return seat;
}
