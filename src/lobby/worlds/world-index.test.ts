import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseWorld } from '../matchmaking/quick-play.js';
import { WorldIndex } from './world-index.js';

const ACCOUNTS = [1, 2, 3];

const changes = fc.array(
  fc.record({
    order: fc.nat(11),
    isGone: fc.constantFrom(true, false, false, false),
    size: fc.nat(2),
    isClosing: fc.constantFrom(true, false, false, false, false),
    isOpen: fc.constantFrom(true, true, true, false),
    accounts: fc.subarray(ACCOUNTS, { maxLength: 2 }),
  }),
  { minLength: 30, maxLength: 60 },
);

function worldAt(order: number) {
  const kind = ['run', 'play', 'play', 'private'][order % 4];
  const config = { kind, owner: kind === 'play' ? undefined : 1 + (order % 3) };
  return { order, game: order % 5 ? 'a' : 'b', config, accounts: [] as number[] };
}

test('the index finds what a scan of all worlds does', () => {
  const property = fc.property(changes, (script) => {
    const index = new WorldIndex((world) => world);
    const worlds = new Map();
    for (const { order, isGone, size, isClosing, isOpen, accounts } of script) {
      const world = worlds.get(order) ?? worldAt(order);
      Object.assign(world, { isClosing, isOpen, isShared: isOpen, isDeserted: !accounts.length });
      // A map, since as JSON all of them would look the same.
      world.options = { sizes: new Map([['size', size]]) };
      world.hasFreeSeat = isOpen && accounts.length < 2;
      world.knows = (account: number) => accounts.includes(account);
      for (const account of ACCOUNTS) index.setAccount(world, account, accounts.includes(account));
      index.update(world);
      worlds.set(order, world);
      if (isGone && worlds.delete(order)) index.remove(world, accounts);

      const live = [...worlds.values()].filter(({ isClosing }) => !isClosing).sort((a, b) => a.order - b.order);
      const account = 1 + (order % 3);
      const fits = ({ sizes }) => sizes.get('size') >= size;
      const mayEnter = (other) => other.order !== size;
      const seats = { max: 2, overflow: order % 2 ? 'spectate' : 'refuse' };
      const few = index.candidates({ game: 'a', account, mayWait: order % 2 === 1, fits, mayEnter });
      const all = live.filter((each) => each.game === 'a' && each.config.kind !== 'private' && mayEnter(each));
      expect(chooseWorld(few, seats, fits, account)).toBe(chooseWorld(all, seats, fits, account));
      for (const owner of [account, undefined]) {
        const owned = live.filter(({ config }) => config.owner && (!owner || config.owner === owner));
        const hidden = owned.filter(({ config }) => config.kind === 'private');
        expect(index.countOwned(owner)).toBe(owned.length);
        expect(index.oldestDeserted(owner)).toBe(hidden.find(({ isDeserted }) => isDeserted));
        if (owner) expect(index.countPrivate(owner)).toBe(hidden.length);
      }
      expect(index.involving(account).length).toBe([...worlds.values()].filter(({ knows }) => knows(account)).length);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 100 });
});

test('quick play tests each set of options once, and visits only the world that it takes', () => {
  const index = new WorldIndex((world) => world);
  for (let order = 0; order < 1000; order++) {
    const options = { isRanked: order > 900 };
    index.update({ order, game: 'a', config: { kind: 'run' }, options, isShared: true, hasFreeSeat: order % 10 === 0 });
  }
  let looks = 0;
  const fits = ({ isRanked }) => ++looks && isRanked;
  const found = index.candidates({ game: 'a', account: 1, mayWait: false, fits, mayEnter: () => !!++looks });
  expect([found.map(({ order }) => order), looks]).toEqual([[910], 3]);
});
