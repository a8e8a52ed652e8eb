import type { GameInfo, Session } from 'tickwell/client';
import { find } from '../element.js';
import { flashError } from '../notices.js';
import { linesOf, showRanking } from '../ranking.js';
import { type Part, showChoices } from './list.js';

const PLACES = { first: 10, most: 100 };

/** The stored scores and ratings of the game that the visitor picks, with their own rank. */
export function leaderboards(session: Session): Part {
  const choice = find<HTMLSelectElement>('#board-game');
  let games: readonly GameInfo[] = [];
  let limit = PLACES.first;

  // A session's commands are answered in order, so the last choice is the last to be shown.
  async function show(): Promise<void> {
    const game = games.find(({ id }) => id === choice.value);
    if (!game) return;
    const [scores, ratings] = await Promise.all(
      (['score', 'rating'] as const).map((by) => session.leaderboard(game.id, { by, limit })),
    );
    const hasRatings = ratings.total > 0;
    const board = hasRatings && find<HTMLInputElement>('#board-by :checked').value === 'rating' ? ratings : scores;
    const { own, total } = board;
    find('#board-by').hidden = !hasRatings;
    showRanking(find('#board'), linesOf(board));
    const unranked = total ? 'You have no place here yet' : '';
    find('#own-rank').textContent = own
      ? `You are number ${own.rank.toLocaleString()} of ${total.toLocaleString()}`
      : unranked;
    find('#more-ranks').hidden = limit === PLACES.most || total <= limit;
  }

  const showTop = (places: number) => (): void => {
    limit = places;
    show().catch(flashError);
  };
  find('#leaders').onchange = showTop(PLACES.first);
  find('#more-ranks').onclick = showTop(PLACES.most);
  return (served) => {
    showChoices(choice, served);
    games = served;
    return show();
  };
}
