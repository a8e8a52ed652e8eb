import { BotMind } from '../../src/host/bot-mind.js';

/** Puts a game's bot behind a client of `hosted`. The result runs one thought. */
export function mindOf(game, client) {
  const tables = (keep) =>
    Object.fromEntries(
      client.mirror.tables.map(({ name, list, owner }) => [name, list.filter((row) => keep(row[owner]))]),
    );
  const mind = new BotMind(game.rules, {
    player: client.player,
    options: {},
    level: {},
    time: () => client.mirror.time,
    state: () => ({ ...tables(() => true), globals: client.rows('globals')[0] }),
    mine: () => tables((owner) => owner === client.player),
    send: client.send,
    checkControls: (controls) => controls,
  });
  return () => {
    mind.think();
    if (mind.controls) client.control(mind.controls);
  };
}
