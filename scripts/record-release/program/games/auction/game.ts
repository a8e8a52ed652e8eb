import { defineGame, t } from 'tickwell';

// A turn-based game, with hidden rows, a service, ratings and an end.

export const auction = defineGame({
  id: 'auction',
  name: 'Auction',
  seats: { max: 2, holdMs: 600_000 },
  queue: { size: 2 },
  replays: 'public',
  globals: { bids: t.list(t.record({ by: t.player(), amount: t.int() })), receipts: t.list(t.string()) },
  tables: {
    hands: t.table({ player: t.owner(), cards: t.list(t.int()).visibleTo('shownTo'), shownTo: t.audience() }),
    notes: t.table({ player: t.owner(), luck: t.number() }).visibleTo('owner'),
  },
  inputs: { bid: { amount: t.int({ min: 1 }) }, locate: {}, close: {} },
  events: { paid: { receipt: t.string(), lotIsOpen: t.boolean() } },
  timers: { lot: {} },
  services: { charge: { request: { amount: t.int() }, result: { receipt: t.string() } } },
});

export default auction.rules({
  outside: { services: { charge: async ({ amount }) => ({ receipt: `Paid ${amount}` }) } },
  start: (world) => world.timers.set('lot', { afterMs: 20 * 86_400_000 }),
  join(world, player) {
    world.tables.hands.add({ player, cards: world.random.shuffle([1, 2, 3, 4, 5]), shownTo: 'owner' });
  },
  on: {
    bid(world, player, { amount }) {
      if (world.globals.bids.some((bid) => bid.amount >= amount)) return { reject: 'Too low' };
      world.globals.bids.push({ by: player, amount });
      world.tables.hands.ownedBy(player)[0].cards.push(world.random.int(6, 1_000_000));
      world.tables.notes.add({ player, luck: world.random.float() });
      world.call('charge', { amount }, { key: amount });
    },
    /** Tells which copy of the code runs. */
    locate: () => ({ reject: import.meta.url.slice(-200) }),
    close(world, player) {
      world.score(player, world.globals.bids.length);
      if (world.players.size > 1) world.rate([player, [...world.players].filter((other) => other !== player)]);
      world.end('Sold');
    },
  },
  onTimer: { lot: (world) => world.end('Not sold') },
  onResult: {
    charge(world, outcome) {
      const receipt = outcome.ok ? outcome.result.receipt : outcome.error;
      world.globals.receipts.push(receipt);
      world.emit('paid', { receipt, lotIsOpen: world.timers.remaining('lot') !== undefined });
    },
  },
});
