import type { Player, World } from 'tickwell';
import { away, back, fade, wake } from './absence.js';
import { bot } from './bot.js';
import { eat } from './eating.js';
import { arenaOpen, MASS, massOf, radiusOf, TICK_MS, totalMass } from './game.js';
import { clearPlace, narrow, restock, widen } from './map.js';
import { firstOf, middleOf, sightOf, step } from './motion.js';
import { drawMinimap, rank } from './standings.js';
import { eject, fly, split } from './throwing.js';

type Arena = World<typeof arenaOpen>;

const TICKS_A_SECOND = 1000 / TICK_MS;
const DECAY_A_SECOND = 0.002;
/** A predicting page looks a little ahead of where the server has the player. */
const VIEW_MARGIN = 150;

function spawn(world: Arena, player: Player): void {
  const [me] = world.tables.players.ownedBy(player);
  const { name } = world.players.info(player);
  Object.assign(me, { best: MASS.start, aimX: 0, aimY: 0 });
  world.tables.cells.add({ player, name, hue: me.hue, radius: radiusOf(MASS.start), ...clearPlace(world) });
}

function decay({ tables }: Arena): void {
  for (const cell of tables.cells) {
    const mass = massOf(cell.radius) * (1 - DECAY_A_SECOND);
    if (mass >= MASS.start && !cell.faded) cell.radius = radiusOf(mass);
  }
}

export default arenaOpen.rules({
  start: widen,

  join(world, player) {
    widen(world);
    // Steps of the golden angle give near numbers far colours.
    world.tables.players.add({ player, hue: Math.floor(player * 137.5) % 360 });
    spawn(world, player);
  },

  away,
  back,

  renamed({ tables, players }, player) {
    for (const cell of tables.cells.ownedBy(player)) cell.name = players.info(player).name;
  },

  leave(world, player) {
    const [me] = world.tables.players.ownedBy(player);
    const cells = world.tables.cells.ownedBy(player);
    if (cells.length) world.score(player, Math.max(me.best, totalMass(cells)));
  },

  on: {
    split,
    eject,
    respawn(world, player) {
      if (world.tables.cells.ownedBy(player).length) return { reject: 'You have not been eaten' };
      spawn(world, player);
    },
    holdScreen({ tables }, player, { upright }) {
      for (const me of tables.players.ownedBy(player)) me.upright = upright;
    },
  },

  onTimer: {
    fade: (world, { player }) => fade(world, player),
    wake: (world, { player }) => wake(world, player),
  },

  step,

  tick(world) {
    fly(world);
    for (const cell of world.tables.cells) if (!cell.faded) eat(world, cell);
    restock(world);

    // The slow jobs each have a tick of their own, so that no tick is much longer than the rest.
    const phase = world.tick % TICKS_A_SECOND;
    if (phase === 1) rank(world);
    if (phase === 7) decay(world);
    if (phase === 13) narrow(world);
    if (world.tick % (2 * TICKS_A_SECOND) === 19) drawMinimap(world);
  },

  view({ tables }, player) {
    const cells = tables.cells.ownedBy(player);
    const { long, short } = sightOf(cells);
    const [width, height] = tables.players.ownedBy(player)[0].upright ? [short, long] : [long, short];
    const around = cells.length ? middleOf(cells) : undefined;
    return { around, width: width + VIEW_MARGIN, height: height + VIEW_MARGIN };
  },

  spectatorView({ tables }) {
    const first = firstOf(tables.leaders);
    const cells = first ? tables.cells.ownedBy(first.player) : [];
    const { long } = sightOf(cells);
    return { around: cells.length ? middleOf(cells) : undefined, width: long, height: long };
  },

  bot,
});
