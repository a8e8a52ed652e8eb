import type { Listed, WorldSummary } from '../../../src/wire/messages/admin.js';
import { find } from '../../element.js';
import type { AdminApi, Part } from '../admin-api.js';
import './paused.css';

/** The most that the API gives at once. */
const MOST_READ = 200;
const MOST_NAMED = 5;

/** Names the paused worlds at the top of the page, and counts them in its title, whatever the tables are showing. */
export function pausedPart(admin: AdminApi): Part {
  const { title } = document;
  const line = find('#paused p');
  let asked = 0;
  return async () => {
    const turn = ++asked;
    const { total, items } = await admin.read<Listed<WorldSummary>>('/worlds', { search: 'paused', limit: MOST_READ });
    if (turn !== asked) return;
    // The search also finds a phase of that name.
    const names = items.flatMap(({ game, id, paused }) => (paused ? `${game} ${id}` : []));
    const count = `${names.length}${total > items.length ? ' or more' : ''}`;
    const named = names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ', …' : '');
    const text = names.length ? `${count} ${count === '1' ? 'world is' : 'worlds are'} paused: ${named}` : '';
    find('#paused').hidden = !text;
    // A screen reader reads an alert out each time that it is written.
    if (line.textContent !== text) line.textContent = text;
    document.title = text ? `(${count} paused) ${title}` : title;
  };
}
