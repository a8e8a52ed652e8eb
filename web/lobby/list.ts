import type { GameInfo } from 'tickwell/client';
import { element } from '../element.js';
import { colour, hueOf } from '../paint.js';

/** Shows one part of the lobby afresh, given the games that are served now. */
export type Part = (games: readonly GameInfo[]) => Promise<void>;

/** Replaces only the entries that have changed, so that the others keep the focus and any click that has begun. */
export function showList(list: Element, entries: readonly HTMLElement[]): void {
  const shown = new Map(Array.from(list.children, (entry) => [entry.id, entry]));
  const kept = entries.map((fresh) => {
    const old = shown.get(fresh.id);
    if (!old || old.children.length !== fresh.children.length) return fresh;
    [...fresh.children].forEach((part, i) => {
      if (!part.isEqualNode(old.children[i])) old.children[i].replaceWith(part);
    });
    return old;
  });
  for (const old of shown.values()) if (!kept.includes(old)) old.remove();
  kept.forEach((entry, i) => {
    if (list.children[i] !== entry) list.insertBefore(entry, list.children[i] ?? null);
  });
}

/** Offers the games in a list, after the choice of `all` if there is one, and keeps what was chosen. */
export function showChoices(list: HTMLSelectElement, games: readonly GameInfo[], all?: string): void {
  const choices = [...(all ? [{ id: '', name: all }] : []), ...games];
  const options = choices.map(({ id, name }) => element('option', { value: id }, name));
  // Replacing the options would close the list while it is open.
  if (options.length === list.length && options.every((option, i) => option.isEqualNode(list.options[i]))) return;
  const { value } = list;
  list.replaceChildren(...options);
  if (choices.some(({ id }) => id === value)) list.value = value;
}

export const link = (href: string, className: string, ariaLabel: string, ...children: (Node | string)[]): Node =>
  element('a', { href, className, ariaLabel }, ...children);

/** A game's picture or, if it has none, its initial on a colour of its own. */
export function coverOf({ cover, name }: Pick<GameInfo, 'cover' | 'name'>): HTMLElement {
  if (cover) return element('img', { className: 'cover', src: cover, alt: '' });
  const hue = hueOf([...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
  const initial = element('div', { className: 'cover', ariaHidden: 'true' }, element('span', {}, [...name][0] ?? ''));
  initial.style.background = `linear-gradient(135deg, ${colour(hue, 34)}, ${colour(hue + 50, 14)})`;
  return initial;
}

/** A line about one world: its game, some facts, and what can be done with it. */
export function entry(
  id: string,
  game: Pick<GameInfo, 'cover' | 'name'>,
  facts: readonly unknown[],
  ...actions: (Node | string)[]
): HTMLElement {
  const detail = element('p', { className: 'faint' }, facts.filter(Boolean).join('\u00a0· '));
  const text = element('div', {}, element('h3', {}, game.name), detail);
  return element('li', { id }, coverOf(game), text, element('div', { className: 'actions' }, ...actions));
}
