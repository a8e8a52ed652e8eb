import type { Seat } from 'tickwell/client';
import { ITEMS, PRICES } from '../../goods.js';
import { isAt } from '../../tiles.js';
import type { Town } from '../game.js';
import { button, element, find } from './dom.js';
import { report } from './notices.js';

export function showShop(seat: Seat<Town>): void {
  const wares = ITEMS.map((item) => {
    const { asks, pays } = PRICES[item];
    const row = element('div', 'row', element('span', `thing ${item}`, item));
    if (asks) row.append(button(`Buy for ${asks}`, () => report(seat.send('buy', { item }))));
    row.append(button(`Sell for ${pays}`, () => report(seat.send('sell', { item }))));
    return row;
  });
  find('#wares').replaceChildren(...wares);
  seat.onFrame(() => {
    find('#shop').hidden = !seat.mine.heroes.some((hero) => isAt(seat.level, hero, 'shopkeeper'));
  });
}
