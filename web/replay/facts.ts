import type { ReplayFrame } from 'tickwell/client';
import { dateText } from '../date-text.js';
import { element } from '../element.js';
import { heading } from '../state/tables.js';

const COLUMNS = ['team', 'party', 'note'] as const;
const MAX_ROWS = 50;

/** Adds a frame's date, and its players' teams, parties and notes. The result shows those that a frame has. */
export function addFacts(home: HTMLElement): (frame: ReplayFrame, followed: number | undefined) => void {
  const date = element('p', { id: 'date', hidden: true });
  const body = element('div', { className: 'rows' });
  const section = element(
    'details',
    { id: 'players', open: true, hidden: true },
    element('summary', {}, 'players'),
    body,
  );
  home.append(date, section);

  return ({ now, players }, followed) => {
    const text = now === undefined ? '' : dateText(now);
    date.hidden = !text;
    if (date.textContent !== text) date.textContent = text;

    const filled = COLUMNS.filter((column) => players.some((player) => (player[column] ?? '') !== ''));
    section.hidden = !filled.length;
    if (section.hidden) return;
    const columns = ['name', ...filled] as const;
    const rows = players
      .filter(({ player }) => !followed || player === followed)
      .slice(0, MAX_ROWS)
      .map((player) => columns.map((column) => element('td', { dir: 'auto' }, String(player[column] ?? '') || '–')));
    const lines = [columns.map((column) => heading(column, undefined, 'col')), ...rows];
    // Leaving a table that has not changed keeps any text that is selected in it.
    const fresh = element('table', {}, ...lines.map((cells) => element('tr', {}, ...cells)));
    if (!body.firstChild?.isEqualNode(fresh)) body.replaceChildren(fresh);
  };
}
