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
  let hasGivenUp = false;
  find('#cancel').onclick = () => {
    hasGivenUp = true;
    session.leaveQueue().catch(() => {});
  };
  const stop = session.onStatus((status) => showStatus(status === 'reconnecting' ? 'Reconnecting…' : ''));
  try {
    return await session.queue(rpsDuel, { onProgress: showProgress });
  } catch (error) {
    // A change in the player's party cancels the wait too.
    if ((error as TickwellError).code !== 'cancelled' || !hasGivenUp) throw error;
    history.replaceState(null, '', location.pathname);
    return undefined;
  } finally {
    stop();
    find('#queue').hidden = true;
  }
}

/** The queue has found a match, whose other player has yet to come. */
const isMatchStarting = (seat: DuelSeat | undefined): boolean => !!seat?.options.rated && !seat.state.globals.round;

/** A seat that the player still has, unless they have asked for something new and lose nothing by leaving it. */
async function resume(session: Session, wantsNew: boolean): Promise<DuelSeat | undefined> {
  const seat = await session.resume(rpsDuel);
  // Only a duel with a person has a deadline.
  if (!wantsNew || seat?.state.globals.deadline !== undefined || isMatchStarting(seat)) return seat;
  await seat?.leave();
  return undefined;
}

/** `?queue` looks for a rated match, and `?private` waits for a friend. Anyone else is up against a bot at once. */
export async function seek(session: Session, isPrivate: boolean): Promise<DuelSeat> {
  const wantsMatch = new URLSearchParams(location.search).has('queue');
  const found = (await resume(session, wantsMatch || isPrivate)) ?? (wantsMatch ? await queue(session) : undefined);
  // A reload must then lead back to this duel, and not to the queue.
  if (found && wantsMatch) history.replaceState(null, '', `?invite=${found.invite}`);
  if (found) return found;
  const seat = await session.play(rpsDuel, { private: true, options: { rated: false }, resume: false });
  if (!isPrivate) await seat.send('callBot');
  return seat;
}
