import { element } from './element.js';

export interface RankingLine {
  readonly place: number;
  readonly name: string;
  readonly value: number;
  readonly isOwn: boolean;
  readonly colour?: string;
}

/** Fills a list of the class `ranking`. */
export function showRanking(list: Element, lines: readonly RankingLine[]): void {
  list.replaceChildren(
    ...lines.map(({ place, name, value, isOwn, colour = '' }) => {
      const number = element('b', {}, String(place));
      number.style.color = colour;
      const figure = Math.round(value).toLocaleString();
      return element('li', { className: isOwn ? 'own' : '' }, number, element('bdi', {}, name), figure);
    }),
  );
}

/** The highest of a world's players, and the player's own line wherever it ranks. */
export function topOf(lines: readonly Omit<RankingLine, 'place'>[], places: number): RankingLine[] {
  return lines
    .toSorted((a, b) => b.value - a.value || a.name.localeCompare(b.name))
    .map((line, index) => ({ ...line, place: index + 1 }))
    .filter(({ place, isOwn }) => place <= places || isOwn);
}
