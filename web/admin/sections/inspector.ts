import type { Inspection, WorldSummary } from '../../../src/wire/messages/admin.js';
import { dateText } from '../../date-text.js';
import { element, find } from '../../element.js';
import { icon } from '../../icons.js';
import type { Table } from '../../state/shape.js';
import { heading, shortened } from '../../state/tables.js';
import { timeText } from '../../time-text.js';
import type { AdminApi, Part } from '../admin-api.js';

type Rows = Inspection['players'];

function cellOf(value: unknown): Node {
  const text = typeof value === 'string' ? value : (JSON.stringify(value ?? undefined, shortened) ?? '–');
  return element('td', { dir: 'auto' }, text);
}

function linesOf({ items }: Rows, table: Table | undefined, isGlobals: boolean): Node[] {
  const names = table ? Object.keys(table.fields) : [...new Set(items.flatMap(Object.keys))];
  if (isGlobals)
    return names.map((name) => element('tr', {}, heading(name, table?.fields[name], 'row'), cellOf(items[0]?.[name])));
  if (table) names.unshift('id');
  return [
    element('tr', {}, ...names.map((name) => heading(name, table?.fields[name], 'col'))),
    ...items.map((row) => element('tr', {}, ...names.map((name) => cellOf(row[name])))),
  ];
}

/** A timer of the calendar is due at a date, and any other at a time of the world's own. */
const withDates = ({ total, items }: Rows): Rows => ({
  total,
  items: items.map(({ isDate, ...timer }) => (isDate ? { ...timer, due: dateText(Number(timer.due)) } : timer)),
});

/** The dialog that shows a world's state, secrets too. */
export function addInspector(admin: AdminApi): { open(world: WorldSummary): Promise<void>; refresh: Part } {
  const dialog = find<HTMLDialogElement>('#inspector');
  const [earlier, later] = ['#earlier-rows', '#later-rows'].map((id) => find<HTMLButtonElement>(id));
  const sections = new Map<string, HTMLDetailsElement>();
  let world = 0;
  /** The offsets of the pages that were turned to. A page is as long as the server made it. */
  let offsets = [0];
  let nextOffset = Infinity;
  let asked = 0;

  function showRows(key: string, title: string, rows: Rows, table?: Table, isGlobals = false): HTMLElement {
    const details =
      sections.get(key) ??
      element('details', { open: true }, element('summary'), element('div', { className: 'rows' }));
    sections.set(key, details);
    const { total, items } = rows;
    const offset = offsets.at(-1) as number;
    const first = offset < total ? offset : 0;
    const part = items.length < total ? `${first + 1} to ${first + items.length} of ` : '';
    if (offset + items.length < total) nextOffset = Math.min(nextOffset, offset + items.length);
    const [summary, body] = details.children;
    const count = element('span', { className: 'faint' }, isGlobals ? '' : part + total.toLocaleString());
    summary.replaceChildren(title, (table?.visibleTo ?? 'all') === 'all' ? '' : icon('lock'), count);
    // Leaving a table that has not changed keeps any text that is selected in it.
    const fresh = element('table', {}, ...(total ? linesOf(rows, table, isGlobals) : []));
    if (!body.firstChild?.isEqualNode(fresh)) body.replaceChildren(fresh);
    return details;
  }

  function show({ schema, time, now, tick, tables, players, timers, transfers }: Inspection): void {
    nextOffset = Infinity;
    find('#moment').textContent =
      `${schema.tickMs ? `Tick ${tick.toLocaleString()} · ` : ''}${timeText(time)} · ${dateText(now)}`;
    const shown = schema.tables
      .filter(({ fields }) => Object.keys(fields).length)
      .map((table) =>
        showRows(`table ${table.name}`, table.name, tables[table.name], table, table === schema.tables[0]),
      );
    shown.push(showRows('players', 'Seats', players), showRows('timers', 'Timers', withDates(timers)));
    if (transfers.total) shown.push(showRows('transfers', 'Transfers', transfers));
    // A reload may have added, removed or reordered tables.
    const home = find('#tables');
    if (shown.length !== home.children.length || shown.some((section, i) => home.children[i] !== section))
      home.replaceChildren(...shown);
    earlier.disabled = offsets.length < 2;
    later.disabled = nextOffset === Infinity;
    earlier.hidden = later.hidden = earlier.disabled && later.disabled;
  }

  async function read(): Promise<void> {
    const turn = ++asked;
    try {
      const inspection = await admin.read<Inspection>(`/worlds/${world}`, { offset: offsets.at(-1) });
      if (turn === asked) show(inspection);
    } catch (error) {
      const { code, message } = error as Error & { code?: string };
      if (turn === asked) find('#moment').textContent = code === 'unknown-world' ? 'The world has ended' : message;
    }
  }

  function turnTo(pages: number[]): Promise<void> {
    offsets = pages;
    earlier.disabled = later.disabled = true;
    return read();
  }

  function clear(): void {
    asked++;
    sections.clear();
    for (const id of ['#tables', '#moment']) find(id).replaceChildren();
  }

  earlier.onclick = () => turnTo(offsets.slice(0, -1));
  later.onclick = () => turnTo([...offsets, nextOffset]);
  dialog.onclose = () => dialog.open || clear();
  find('#close-inspector').append(icon('close'));
  find('#close-inspector').onclick = () => dialog.close();
  return {
    open({ id, game, key }) {
      clear();
      world = id;
      find('#inspected').textContent = `World ${id} · ${game}${key ? `/${key}` : ''}`;
      dialog.showModal();
      return turnTo([0]);
    },
    refresh: async () => (dialog.open && find<HTMLInputElement>('#follow').checked ? read() : undefined),
  };
}
