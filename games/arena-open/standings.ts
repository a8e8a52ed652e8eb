import type { World } from 'tickwell';
import { type arenaOpen, MINIMAP, massOf, totalMass } from './game.js';
import { inside, middleOf } from './motion.js';

// Everyone is sent the top ten and the minimap, so both are coarse and change seldom.

type Arena = World<typeof arenaOpen>;

const LEADERS = 10;

/** Gives each player their rank, and updates the top ten. A field that stays the same costs no bytes. */
export function rank(world: Arena): void {
  const { players, cells, leaders } = world.tables;
  const ranked = Array.from(players, (me) => {
    const own = cells.ownedBy(me.player);
    return { me, own, mass: totalMass(own) };
  }).sort((a, b) => b.mass - a.mass);

  world.globals.playing = ranked.length;
  ranked.forEach(({ me, mass }, index) => {
    me.rank = index + 1;
    me.best = Math.max(me.best, mass);
  });

  const top = ranked.slice(0, LEADERS).filter(({ mass }) => mass);
  for (const leader of leaders) if (!top.some(({ me }) => me.player === leader.player)) leaders.remove(leader);
  const roughly = (value: number): number => inside(100, Math.round((100 * value) / world.globals.border));
  for (const { me, own, mass } of top) {
    const { x, y } = middleOf(own);
    const line = { player: me.player, name: own[0].name, hue: me.hue, mass, mapX: roughly(x), mapY: roughly(y) };
    Object.assign(leaders.byKey(me.player) ?? leaders.add(line), line);
  }
}

export function drawMinimap({ globals, tables }: Arena): void {
  const squareOf = (value: number): number =>
    Math.max(0, Math.min(MINIMAP - 1, Math.floor(((value / globals.border + 1) / 2) * MINIMAP)));
  const masses = new Array<number>(MINIMAP * MINIMAP).fill(1);
  for (const { x, y, radius } of tables.cells) masses[squareOf(y) * MINIMAP + squareOf(x)] += massOf(radius);
  globals.minimap = Uint8Array.from(masses, Math.log2);
}
