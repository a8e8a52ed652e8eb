import type { GameInfo, MyWorld, Session } from 'tickwell/client';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flashError } from '../notices.js';
import { coverOf, link, type Part, showList } from './list.js';
import './seats.css';

type OwnSeat = Pick<MyWorld, 'world' | 'invite' | 'game'> & Partial<MyWorld>;

/** The server does not say when a hold ends, so it is asked this often while a held seat is on show. */
const CHECK_MS = 1000;
/** Its answer has the kept seats too, so with more than this many it is asked only so often. */
const MANY_KEPT = { seats: 50, everyMs: 30_000 };
const FIRST_SHOWN = 3;
const MORE = 25;

/** The seats that the visitor's account still has, held or kept, each with the way back to it. */
export function ownSeats(session: Session): Part {
  let games: readonly GameInfo[] = [];
  let held: readonly OwnSeat[] = [];
  let kept: readonly MyWorld[] = [];
  let limit = FIRST_SHOWN;
  let timer: number | undefined;
  let askedAt = -Infinity;
  let isLeaving = false;

  const isKept = (seat: OwnSeat): boolean => kept.some(({ world }) => world === seat.world);

  async function leave(seat: OwnSeat, title: string): Promise<void> {
    if (isLeaving || (isKept(seat) && !confirm(`Give up your seat in ${title} for good?`))) return;
    isLeaving = true;
    try {
      // Joining would take a new seat if this one has just gone.
      const isThere = (await session.seats()).some(({ invite }) => invite === seat.invite);
      if (isThere) await (await session.join(seat.invite)).leave();
      askedAt = -Infinity;
      await askHeld();
    } finally {
      isLeaving = false;
    }
  }

  function card(seat: OwnSeat, game: GameInfo, isOneOfSeveral: boolean): HTMLElement {
    const { world, invite, key, note } = seat;
    const title = `${game.name}${key ? `, ${key}` : isOneOfSeveral ? `, world ${world}` : ''}`;
    const onclick = () => leave(seat, title).catch(flashError);
    const actions = [
      link(
        `${game.page}?invite=${invite}`,
        'button primary',
        `Return to your game of ${title}`,
        icon('play'),
        'Return to your game',
      ),
      element('button', { className: 'quiet', ariaLabel: `Leave ${title}`, onclick }, 'Leave'),
    ];
    return element(
      'li',
      { id: `seat-${world}` },
      coverOf(game),
      element(
        'div',
        { className: 'about' },
        element('h2', {}, `You have a seat in ${title}`),
        note ? element('p', {}, element('bdi', {}, note)) : '',
      ),
      element('div', { className: 'actions' }, ...actions),
    );
  }

  function show(): void {
    const gameOf = (seat: OwnSeat): GameInfo | undefined => games.find(({ id }) => id === seat.game);
    const served = kept.filter(gameOf);
    const all = [...held.filter((seat) => !isKept(seat)), ...served];
    const unshown = Math.max(0, served.length - limit);
    const cards = all.slice(0, all.length - unshown).flatMap((seat) => {
      const game = gameOf(seat);
      const isOneOfSeveral = all.some((other) => other.game === seat.game && other !== seat);
      return game ? card(seat, game, isOneOfSeveral) : [];
    });
    showList(find('#seats'), cards);
    find('#more-seats').hidden = !unshown;
    find('#more-seats').textContent = `Show more of your ${all.length.toLocaleString()} seats`;
  }

  async function askHeld(): Promise<void> {
    if (kept.length <= MANY_KEPT.seats || performance.now() - askedAt > MANY_KEPT.everyMs) {
      askedAt = performance.now();
      held = session.account ? (await session.seats()).filter((seat) => !isKept(seat)) : [];
    }
    show();
    clearTimeout(timer);
    // If this fails, so does the next refresh, which says why.
    if (held.length) timer = window.setTimeout(() => document.hidden || askHeld().catch(() => {}), CHECK_MS);
  }

  session.onMyWorlds((worlds) => {
    kept = worlds;
    show();
  });
  // The refresh that follows any of these must find the seats that were taken meanwhile.
  const outdate = (): void => void (askedAt = -Infinity);
  session.onAccount(outdate);
  session.onStatus(outdate);
  document.addEventListener('visibilitychange', outdate);
  find('#more-seats').onclick = () => {
    limit += MORE;
    show();
  };
  return (served) => {
    games = served;
    return askHeld();
  };
}
