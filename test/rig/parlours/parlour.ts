import { defineGame, t } from 'tickwell';

/** A game in which players order the world about, by input or by datagram, so that tests can reach every way out. */
export function parlour(id: string, seats, { hasText = true, ...more } = {}) {
  const text = {
    open(client) {
      return {
        receive(datagram) {
          const [order, whom] = datagram.trim().split(' ');
          if (order === 'stumble') throw new Error('the text mode stumbled');
          if (!client.send('order', { order, whom: Number(whom ?? client.player) }).ok)
            client.write(`echo ${datagram}`);
        },
        close: () => client.write('Farewell\n'),
      };
    },
  };
  return defineGame({
    id,
    name: 'The parlour',
    seats,
    options: { room: t.int({ min: 0, max: 99 }).default(0), closeAt: t.int().default(0) },
    profile: { hat: t.string() },
    globals: { total: t.number() },
    tables: { people: t.table({ player: t.owner(), name: t.string(), hat: t.string(), away: t.boolean() }) },
    inputs: {
      order: { order: t.enum('kick', 'close', 'open', 'end', 'throw'), whom: t.int().default(0) },
      add: { amount: t.number({ min: 0, max: 10 }) },
      roll: { pips: t.int({ min: 1, max: 6 }) },
    },
    ...more,
  }).rules({
    outside: {
      admit: ({ name, request }) =>
        name.startsWith('banned') ? { reject: 'Not you;\nok' } : { hat: String(request ?? 'none') },
    },
    join(world, player, { hat }) {
      world.tables.people.add({ player, name: world.players.info(player).name, hat, away: false });
      if (hat === 'dunce') world.kick(player, 'Wrong hat');
      if (world.players.size === world.options.closeAt) world.setListing({ open: false });
    },
    away(world, player) {
      world.tables.people.ownedBy(player)[0].away = true;
    },
    back(world, player) {
      world.tables.people.ownedBy(player)[0].away = false;
    },
    on: {
      order(world, _player, { order, whom }) {
        if (order === 'throw') throw new Error('the roof fell in');
        if (order === 'kick') world.kick(whom, 'Out you go');
        else if (order === 'end') world.end('Closing time;\nok');
        else world.setListing({ open: order === 'open', phase: order });
      },
      add(world, _player, { amount }) {
        world.globals.total += amount;
      },
      roll(world, _player, { pips }) {
        world.globals.total += pips;
      },
    },
    text: hasText ? text : undefined,
    adapters: { [`/${id}`]: text },
  });
}
