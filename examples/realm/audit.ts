import { type Goods, goods, minus, plus } from './goods.js';

export interface Books {
  /** The saved data of every account, with its hidden fields. */
  readonly heroes: readonly { readonly has: Goods; readonly gained: Goods; readonly spent: Goods }[];
  /** The globals of every bank. */
  readonly banks: readonly { readonly goods: Goods }[];
  /** The rows of the town's `parcels`. */
  readonly parcels: readonly { readonly goods: Goods }[];
}

/** How many more of each thing there are than there should be. While no letter is on its way, all are zero. */
export function surplus({ heroes, banks, parcels }: Books): Goods {
  const carried = heroes.map(({ has, gained, spent }) => plus(minus(has, gained), spent));
  const stored = [...banks, ...parcels].map((holder) => holder.goods);
  return [...carried, ...stored].reduce(plus, goods());
}
