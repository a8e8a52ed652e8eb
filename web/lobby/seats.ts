import type { GameInfo, Session } from 'tickwell/client';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flashError } from '../notices.js';
import { coverOf, link, type Part, showList } from './list.js';
import './seats.css';

/** The server does not say when a hold ends, so it is asked this often while a seat is on show. */
const CHECK_MS = 1000;

/** The seats that the visitor's account still has, each with the way back to it. */
export function ownSeats(session: Session): Part {
  let games: readonly GameInfo[] = [];
  let timer: number | undefined;
  let isLeaving = false;

  async function leave(invite: string): Promise<void> {
    if (isLeaving) return;
    isLeaving = true;
    try {
      // Joining would take a new seat if this one has just gone.
      const isKept = (await session.seats()).some((seat) => seat.invite === invite);
      if (isKept) await (await session.join(invite)).leave();
      await show();
    } finally {
      isLeaving = false;
    }
  }

  function card(world: number, invite: string, game: GameInfo, isOneOfSeveral: boolean): HTMLElement {
    const { name, page } = game;
    const onclick = () => leave(invite).catch(flashError);
    const actions = [
      link(
        `${page}?invite=${invite}`,
        'button primary',
        `Return to your game of ${name}`,
        icon('play'),
        'Return to your game',
      ),
      element('button', { className: 'quiet', ariaLabel: `Leave ${name}`, onclick }, 'Leave'),
    ];
    return element(
      'li',
      { id: `seat-${world}` },
      coverOf(game),
      element('h2', {}, `You have a seat in ${name}${isOneOfSeveral ? `, world ${world}` : ''}`),
      element('div', { className: 'actions' }, ...actions),
    );
  }

  async function show(): Promise<void> {
    const seats = session.account ? await session.seats() : [];
    const cards = seats.flatMap(({ world, invite, game }) => {
      const served = games.find(({ id }) => id === game);
      const isOneOfSeveral = seats.some((other) => other.game === game && other.world !== world);
      return served ? card(world, invite, served, isOneOfSeveral) : [];
    });
    showList(find('#seats'), cards);
    clearTimeout(timer);
    // If this fails, so does the next refresh, which says why.
    if (cards.length) timer = window.setTimeout(() => document.hidden || show().catch(() => {}), CHECK_MS);
  }

  return (served) => {
    games = served;
    return show();
  };
}
