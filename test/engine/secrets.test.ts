import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { hosted } from '../support/in-memory/hosted.js';

/** A game in which the red team's secrets depend on `secret`, and nothing else does. */
const spies = (secret: number, tickMs: number | undefined) =>
  defineGame({
    id: 'spies',
    name: 'Spies',
    tickMs,
    seats: { max: 4 },
    space: { width: 1000, height: 1000, region: 100 },
    globals: { round: t.int(), plan: t.int().visibleTo('planners'), planners: t.audience() },
    tables: {
      agents: t.table({ player: t.owner(), x: t.x(1), y: t.y(1), code: t.list(t.int()).visibleTo('owner') }),
      units: t.table({ x: t.x(1), y: t.y(1), seenBy: t.audience() }).visibleTo('seenBy'),
      ghosts: t.table({ player: t.owner(), x: t.x(1).visibleTo('owner'), y: t.y(1).visibleTo('owner') }),
      deck: t.table({ card: t.int() }).visibleTo('nobody'),
    },
    inputs: { open: {}, covert: {} },
    events: { whisper: { n: t.int() }, shout: {} },
  }).rules({
    join(world, player) {
      world.groups.add(player === 1 ? 'red' : 'blue', player);
      world.tables.agents.add({ player, x: 100, y: 100, code: [] });
      world.tables.ghosts.add({ player, x: 0, y: 0 });
      world.globals.planners = 'red';
    },
    on: {
      open(world) {
        const { agents, units } = world.tables;
        world.globals.round++;
        if (secret % 2) for (const agent of [...agents].reverse()) if (agent.player === 1) agent.code.push(0);
        for (const agent of agents) agent.x += 30;
        units.add({ x: 50 * world.globals.round, y: 100, seenBy: 'all' });
        world.emit('shout', {});
      },
      covert(world, player) {
        const { agents, units, ghosts, deck } = world.tables;
        world.globals.plan = secret * world.globals.round;
        agents.ownedBy(player)[0].code.push(secret);
        ghosts.ownedBy(player)[0].x = (secret * 370 * world.globals.round) % 1000;
        world.groups.add(`cell ${secret}`, player);
        for (let i = 0; i < secret; i++) {
          deck.add({ card: i });
          units.add({ x: 100 * secret, y: 100, seenBy: secret % 2 ? 'red' : [player, `cell ${secret}`] });
          world.emit('whisper', { n: secret }, { to: 'red' });
        }
      },
    },
    view: (world, player) => ({ around: world.tables.agents.ownedBy(player)[0], width: 300, height: 300 }),
    text: { open: (client) => ({ receive() {}, update: () => client.write(JSON.stringify(client.view())) }) },
  });

async function observe(secret: number, tickMs: number | undefined) {
  const run = await hosted(spies(secret, tickMs));
  const [red, blue, spectator] = [run.join(), run.join(), run.client(0)];
  const text = run.link(blue.player);
  let late = spectator;
  for (let round = 0; round < 12; round++) {
    for (let i = 0; i < secret; i++) red.send('covert');
    blue.send('open');
    if (round === 6) late = run.join();
    run.clock.advance(40);
  }
  expect(run.ending()).toBeUndefined();
  return { red: red.bytes, others: [blue.bytes, spectator.bytes, late.bytes, text.output()] };
}

test.for([40, undefined])('hidden things affect no bit sent to others (tickMs %s)', async (tickMs) => {
  const [none, ...some] = [
    await observe(0, tickMs),
    await observe(1, tickMs),
    await observe(2, tickMs),
    await observe(5, tickMs),
  ];
  expect(none.others.every((sent) => sent.length > 4)).toBe(true);
  for (const { red, others } of some) {
    expect(red).not.toEqual(none.red);
    expect(others).toEqual(none.others);
  }
});

test('a showdown reveals a field, and hiding it again takes it away', async () => {
  const run = await hosted(
    defineGame({
      id: 'cards',
      name: 'Cards',
      seats: { max: 2 },
      tables: { hands: t.table({ player: t.owner(), card: t.int().visibleTo('shownTo'), shownTo: t.audience() }) },
      inputs: { show: { all: t.boolean() } },
    }).rules({
      join: (world, player) => void world.tables.hands.add({ player, card: 10 + player, shownTo: 'owner' }),
      on: {
        show(world, _player, { all }) {
          for (const hand of world.tables.hands) hand.shownTo = all ? 'all' : 'owner';
        },
      },
    }),
  );
  const [first, second] = [run.join(), run.join()];
  const cards = () =>
    second
      .rows('hands')
      .toSorted((a, b) => a.player - b.player)
      .map(({ card }) => card);
  expect(cards()).toEqual([undefined, 12]);
  first.send('show', { all: true });
  expect(cards()).toEqual([11, 12]);
  first.send('show', { all: false });
  expect(cards()).toEqual([undefined, 12]);
});

test('an event for a player who was not found fails instead of going to everyone', async () => {
  const run = await hosted(
    defineGame({ id: 'slip', name: 'Slip', seats: { max: 1 }, inputs: { go: {} }, events: { secret: {} } }).rules({
      on: { go: (world) => world.emit('secret', {}, { to: undefined }) },
    }),
  );
  const client = run.join();
  client.send('go');
  expect(client.events).toEqual([]);
  expect(run.failures()[0].message).toContain("An event's audience must be");
});
