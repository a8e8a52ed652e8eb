import type { Controls, Player, Row, World } from 'tickwell';
import { RADIUS, RANGE, type Shooter, TICK_MS } from './game.js';
import { ahead, outOfWalls, reach } from './tiles.js';

/** Tiles a tick. It must stay below `RADIUS`, or a soldier could step into a wall. */
export const SPEED = (4.5 * TICK_MS) / 1000;
export const RELOAD_TICKS = 8;
export const TRACE_TICKS = 6;

function fire(world: World<Shooter>, { player, team, x, y, aim }: Row<Shooter, 'soldiers'>): void {
  const from = { x, y };
  const toWall = reach(world.level, from, aim, RANGE);
  // The others stand where this player drew them, and those who were hidden from the player are not there.
  const { soldiers } = world.asSeenBy(player).tables;
  const hit = soldiers.along(from, ahead(from, aim, toWall)).find(({ row }) => row.team !== team && !row.faded);
  world.tables.shots.add({ player, team, x, y, aim, length: hit?.distance ?? toWall, hit: hit !== undefined });
  const victim = world.tables.soldiers.get(hit?.row.id);
  if (victim && --victim.health === 0) victim.downedBy = player;
}

/** One tick of one player. The server runs it, and the page runs it ahead of the server. */
export function step(world: World<Shooter>, player: Player, controls: Controls<Shooter> | undefined): void {
  for (const shot of world.tables.shots.ownedBy(player)) if (++shot.age >= TRACE_TICKS) world.tables.shots.remove(shot);

  // A soldier whose controls are late waits for them, reload and all, so the prediction needs no correction.
  const [soldier] = world.tables.soldiers.ownedBy(player);
  if (!soldier || soldier.faded || !controls) return;

  const pace = SPEED / Math.max(1, Math.hypot(controls.x, controls.y));
  const wanted = { x: soldier.x + controls.x * pace, y: soldier.y + controls.y * pace };
  Object.assign(soldier, outOfWalls(world.level, wanted, RADIUS));
  soldier.aim = controls.aim;

  if (soldier.reload > 0) soldier.reload--;
  if (!controls.fire || soldier.reload > 0 || world.globals.winner) return;
  soldier.reload = RELOAD_TICKS;
  fire(world, soldier);
}
