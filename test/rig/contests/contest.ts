import { defineGame, t } from 'tickwell';

/** A game whose players say what is to be scored, rated and saved. */
export function contest(id: string, more = {}) {
  return defineGame({
    id,
    name: 'The contest',
    seats: { max: 2 },
    queue: { size: 2 },
    options: {
      rounds: t.int({ min: 1, max: 9 }).default(3),
      mode: t.enum('calm', 'wild', 'very wild').default('calm'),
    },
    globals: { ticks: t.int(), secret: t.int().visibleTo('nobody') },
    tables: { people: t.table({ player: t.owner(), name: t.string() }) },
    saved: { best: t.number(), seen: t.map(t.string(), t.int()), luck: t.int().visibleTo('nobody') },
    inputs: { score: { points: t.number() }, win: {}, draw: {}, cheat: {}, end: {}, throw: {} },
    events: { scored: { points: t.number() } },
    ...more,
  }).rules({
    join: (world, player) => void world.tables.people.add({ player, name: world.players.info(player).name }),
    tick: more.tickMs && ((world) => void world.globals.ticks++),
    on: {
      score(world, player, { points }) {
        world.score(player, points);
        world.save(player, { best: points, seen: new Map([['moon', 1]]), luck: 7 });
        world.globals.secret++;
        world.emit('scored', { points }, { to: player });
      },
      win: (world, player) => world.rate([player, [...world.players].filter((other) => other !== player)]),
      draw: (world) => world.rate([[...world.players]]),
      cheat: (world, player) => world.rate([player, player]),
      end: (world) => world.end('Time is up'),
      throw() {
        throw new Error('the roof fell in');
      },
    },
    durability: more.tickMs && { snapshotMs: 400 },
    text: { open: (client) => ({ receive: (points) => client.send('score', { points: Number(points) }) }) },
  });
}
