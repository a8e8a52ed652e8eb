import type { Cell } from '../../src/wire/messages/admin-tables.js';
import { element, find } from '../element.js';
import { showList } from '../lobby/list.js';
import { flashError } from '../notices.js';
import type { Lister, Part } from './admin-api.js';
import { whileBusy } from './deeds.js';
import './grid.css';

const PAGE = 25;

type Content = Node | string | number | undefined;

export interface Columns<Item> {
  readonly idOf: (item: Item) => string | number;
  /** By heading. The first names its row, and one with no heading holds the buttons. */
  readonly cells: Readonly<Record<string, (item: Item) => Content | Content[]>>;
}

/** A row's button. It is busy until `deed` settles, and what that throws is shown as a refusal. */
export function action(text: string, ariaLabel: string, deed: () => unknown): Node {
  const button = element('button', { type: 'button', ariaLabel, onclick: () => whileBusy(button, deed) }, text);
  return button;
}

export function tag(text: string): Node {
  const made = element('span', { className: 'tag' }, text);
  made.dataset.tag = text;
  return made;
}

/** Draws the cells that the server searches. Their texts may be users'. */
export function drawn<Item, Heading extends string>(
  cells: Readonly<Record<Heading, (item: Item) => Cell>>,
): Record<Heading, (item: Item) => Content[]> {
  const draw = ([text, ...tags]: Cell): Content[] => [
    element('bdi', {}, text),
    ...tags.flatMap((text) => (text ? [' ', tag(text)] : [])),
  ];
  const columns = (Object.keys(cells) as Heading[]).map((name) => [name, (item: Item) => draw(cells[name](item))]);
  return Object.fromEntries(columns);
}

/** Adds a table to a section. The result shows some items in it, and leaves alone the cells that have not changed. */
export function tableIn<Item>(section: HTMLElement, { idOf, cells }: Columns<Item>): (items: readonly Item[]) => void {
  const headings = Object.keys(cells).map((name) => element('th', { scope: 'col' }, name));
  const body = element('tbody');
  const table = element('table', { className: 'grid' }, element('thead', {}, element('tr', {}, ...headings)), body);
  section.append(table);
  const rowOf = (item: Item): HTMLElement => {
    const parts = Object.entries(cells).map(([name, cellOf]) => {
      const contents = [cellOf(item)].flat().filter((content) => content !== undefined);
      const cell = element('td', {}, ...contents.map((c) => (typeof c === 'number' ? c.toLocaleString() : c)));
      cell.dataset.label = name;
      return cell;
    });
    return element('tr', { id: `${section.id}-${idOf(item)}` }, ...parts);
  };
  return (items) => {
    table.hidden = !items.length;
    showList(body, items.map(rowOf));
  };
}

/** Fills a section with a table that the server searches and pages. */
export const pagedTable = <Item>(id: string, empty: string, list: Lister<Item>, columns: Columns<Item>): Part =>
  pagedSection(id, empty, list, (section) => tableIn(section, columns));

/**
 * The same for any list. `addList` puts one in the section, and returns what shows some items in it. A search that costs
 * the server much waits for a pause of `typingMs`.
 */
export function pagedSection<Item>(
  id: string,
  empty: string,
  list: Lister<Item>,
  addList: (section: HTMLElement) => (items: readonly Item[]) => void,
  typingMs = 0,
): Part {
  const section = find(`#${id}`);
  const count = element('span', { className: 'faint' });
  const search = element('input', { type: 'search', placeholder: 'Search', ariaLabel: `Search ${id}`, dir: 'auto' });
  const nothing = element('p', { className: 'nothing', hidden: true });
  const [previous, next] = [-PAGE, PAGE].map((by) =>
    element('button', { type: 'button', onclick: () => turnTo(offset + by) }, by < 0 ? 'Previous' : 'Next'),
  );
  const pager = element('div', { className: 'actions pager', hidden: true }, previous, next);
  pager.dataset.repeatable = '';
  find(`#${id} h2`).append(' ', count);
  find(`#${id} h2`).after(search);
  const show = addList(section);
  section.append(nothing, pager);
  let offset = 0;
  let asked = 0;

  async function refresh(): Promise<void> {
    const turn = ++asked;
    const { total, items, hasMore = offset + PAGE < total } = await list({ search: search.value, offset, limit: PAGE });
    if (turn !== asked) return;
    if (offset && !items.length) return turnTo(offset - PAGE);
    show(items);
    count.textContent = items.length < total ? `${items.length} of ${total.toLocaleString()}` : String(total || '');
    nothing.hidden = items.length > 0;
    nothing.textContent = search.value ? 'Nothing matches the search.' : empty;
    previous.disabled = !offset;
    next.disabled = !hasMore;
    pager.hidden = !offset && !hasMore;
  }

  function turnTo(wanted: number): Promise<void> {
    offset = Math.max(0, wanted);
    return refresh().catch(flashError);
  }

  let typing: number | undefined;
  search.oninput = () => {
    clearTimeout(typing);
    if (typingMs) typing = window.setTimeout(turnTo, typingMs, 0);
    else void turnTo(0);
  };
  return refresh;
}
