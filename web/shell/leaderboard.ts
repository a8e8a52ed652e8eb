import type { Game } from 'tickwell';
import type { Session } from 'tickwell/client';
import { element } from '../element.js';
import { linesOf, showRanking } from '../ranking.js';
import { barButton, dropPanel } from './panel.js';

export interface Board {
  readonly title: string;
  readonly by?: 'score' | 'rating';
  /** What a player must do to get on it. */
  readonly howToRank: string;
}

/** Adds a panel of the game's stored leaderboard, with the player's own rank. */
export function addLeaderboard(bar: HTMLElement, session: Session, game: Game, { title, by, howToRank }: Board): void {
  const list = element('ol', { className: 'ranking' });
  const footer = element('p', { className: 'faint' }, 'Loading…');

  async function load(): Promise<void> {
    const board = await session.leaderboard(game, { by });
    const { own, total } = board;
    showRanking(list, linesOf(board));
    footer.textContent = own ? `You are number ${own.rank} of ${total}` : howToRank;
  }

  const button = barButton('cup', 'Leaderboard');
  const opened = (): void => void load().catch(({ message }: Error) => (footer.textContent = message));
  bar.append(button, dropPanel(button, 'leaderboard', opened, element('h2', {}, title), list, footer));
}
