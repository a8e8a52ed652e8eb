import type { Seat } from 'tickwell/client';
import { element, find } from '../../../web/element.js';
import type { arena } from '../game.js';
import { colourOf } from './draw.js';

const PLACES = 5;

/** Lists the largest cells, and the player's own wherever it ranks. */
export function showTopList(seat: Seat<typeof arena>): void {
  const ranked = seat.state.cells.toSorted((a, b) => b.radius - a.radius || a.player - b.player);
  const lines = ranked.flatMap(({ player, name, radius }, index) => {
    const isOwn = player === seat.player;
    if (index >= PLACES && !isOwn) return [];
    const place = element('b', {}, String(index + 1));
    place.style.color = colourOf(player, 72);
    return element('li', { className: isOwn ? 'own' : '' }, place, element('span', {}, name), radius.toFixed(0));
  });
  find('#top').replaceChildren(...lines);
}
