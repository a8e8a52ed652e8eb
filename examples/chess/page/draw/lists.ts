import type { Leaderboard, Standing } from 'tickwell/client';
import type { ListedGame } from '../list-view.js';
import { clock, element, find, setText } from './elements.js';

export function drawMyGames(games: readonly ListedGame[], openWorld: number | undefined): void {
  const items = games.map(({ world, address, headline, opponent, deadline, wantsAttention }) => {
    const parts = [element('bdi', '', opponent ?? 'No opponent'), element('span', 'headline', headline)];
    const link = element('a', wantsAttention ? 'attention' : '', ...parts, deadline ? clock(deadline) : '');
    return element('li', '', Object.assign(link, { href: address, ariaCurrent: world === openWorld ? 'page' : null }));
  });
  find('#mine ul').replaceChildren(...items);
  setText('#mine p', games.length ? '' : 'You have no games yet.');
  const waiting = games.filter(({ wantsAttention }) => wantsAttention).length;
  document.title = `${waiting ? `(${waiting}) ` : ''}Chess by post`;
}

export function drawLeaderboard({ entries, own }: Leaderboard): void {
  const isOwn = ({ account }: Standing): boolean => account.id === own?.account.id;
  const rows = (own && !entries.some(isOwn) ? [...entries, own] : entries).map((standing) => {
    const { rank, account, played, value } = standing;
    const cells = [String(rank), element('bdi', '', account.name), String(played), String(Math.round(value))];
    return element('tr', isOwn(standing) ? 'own' : '', ...cells.map((cell) => element('td', '', cell)));
  });
  find('#ratings tbody').replaceChildren(...rows);
  find('#ratings table').hidden = !rows.length;
  find('#ratings p').hidden = rows.length > 0;
}
