import type { Listed, WorldSummary } from '../../../src/wire/messages/admin.js';
import { find } from '../../element.js';
import type { AdminApi, Part } from '../admin-api.js';
import './paused.css';

const MOST_NAMED = 5;

/** Names the paused worlds at the top of the page, and counts them in its title, whatever the tables are showing. */
export function pausedPart(admin: AdminApi): Part {
  const { title } = document;
  const line = find('#paused p');
  let asked = 0;
  return async () => {
    const turn = ++asked;
    const { total, items } = await admin.read<Listed<WorldSummary>>('/worlds/paused', { limit: MOST_NAMED });
    if (turn !== asked) return;
    const named = items.map(({ game, id }) => `${game} ${id}`).join(', ') + (total > items.length ? ', …' : '');
    const text = total ? `${total} ${total === 1 ? 'world is' : 'worlds are'} paused: ${named}` : '';
    find('#paused').hidden = !text;
    // A screen reader reads an alert out each time that it is written.
    if (line.textContent !== text) line.textContent = text;
    document.title = text ? `(${total} paused) ${title}` : title;
  };
}
