import { hosted } from './hosted.js';

/** A hosted world of a ticking game, with no bots, and with the rules' own `world` to read, and a way to set a scene in it. */
export async function staged(game) {
  let world: unknown;
  let scene: ((world) => void) | undefined;
  const rules = {
    ...game.rules,
    start(started) {
      world = started;
      game.rules.start?.(started);
    },
    tick: (ticking) => (scene ?? game.rules.tick)(ticking),
  };
  const rig = await hosted({ ...game, schema: { ...game.schema, seats: { ...game.schema.seats, bots: 0 } }, rules });
  return {
    ...rig,
    world,
    /** Runs one tick in which `set` takes the place of the game's `tick`. */
    stage(set: (world) => void) {
      scene = set;
      rig.tick();
      scene = undefined;
      if (rig.ending()) throw new Error(rig.ending().reason);
    },
  };
}
