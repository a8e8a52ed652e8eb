import { t } from 'tickwell';

export const ITEMS = ['key', 'potion', 'sword', 'gem'] as const;
export const THINGS = ['coin', ...ITEMS] as const;
export type Item = (typeof ITEMS)[number];
export type Thing = (typeof THINGS)[number];

/** A count of each thing: what a hero carries, a bank holds, or a trade moves. */
export type Goods = Record<Thing, number>;

/** What the shop asks and pays for each item. It sells no gems. */
export const PRICES: Record<Item, { readonly asks?: number; readonly pays: number }> = {
  key: { asks: 20, pays: 10 },
  potion: { asks: 8, pays: 4 },
  sword: { asks: 60, pays: 30 },
  gem: { pays: 15 },
};

const each = <Value>(make: (thing: Thing) => Value): Record<Thing, Value> =>
  Object.fromEntries(THINGS.map((thing) => [thing, make(thing)])) as Record<Thing, Value>;

/** Fills in zero for the things that are left out. */
export const goods = (some: Partial<Goods> = {}): Goods => each((thing) => some[thing] ?? 0);
export const plus = (a: Goods, b: Goods): Goods => each((thing) => a[thing] + b[thing]);
export const minus = (a: Goods, b: Goods): Goods => each((thing) => a[thing] - b[thing]);
export const isNothing = (some: Goods): boolean => THINGS.every((thing) => some[thing] === 0);
export const covers = (held: Goods, needed: Goods): boolean => THINGS.every((thing) => held[thing] >= needed[thing]);

/** Such as `20 coins, 1 key`. */
export function inWords(some: Goods): string {
  const parts = THINGS.filter((thing) => some[thing]).map(
    (thing) => `${some[thing]} ${thing}${some[thing] === 1 ? '' : 's'}`,
  );
  return parts.join(', ') || 'nothing';
}

export const goodsField = t.record(each(() => t.int({ min: 0 }).default(0))).default(goods());
