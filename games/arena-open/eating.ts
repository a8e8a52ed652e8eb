import type { Row, World } from 'tickwell';
import { type arenaOpen, EATING_RATIO, MASS, massOf, radiusOf, totalMass } from './game.js';
import { distance, type Point } from './motion.js';
import { burst } from './throwing.js';

type Arena = World<typeof arenaOpen>;
type Cell = Row<typeof arenaOpen, 'cells'>;

const covers = (cell: Cell, place: Point, radius: number): boolean => distance(cell, place) < cell.radius - radius / 3;

function grow(cell: Cell, mass: number): void {
  cell.radius = radiusOf(Math.min(MASS.largest, massOf(cell.radius) + mass));
}

/** Eats the rows of a table whose rows all have this mass, and returns how many there were. */
function graze<Food extends Point>(
  cell: Cell,
  table: { near(place: Point, radius: number): Food[]; remove(row: Food): void },
  mass: number,
): number {
  const radius = radiusOf(mass);
  if (cell.radius < EATING_RATIO * radius) return 0;
  const eaten = table.near(cell, cell.radius).filter((row) => covers(cell, row, radius));
  for (const row of eaten) table.remove(row);
  if (eaten.length) grow(cell, eaten.length * mass);
  return eaten.length;
}

function mayEat({ time }: Arena, cell: Cell, other: Cell): boolean {
  if (other.player !== cell.player) return cell.radius >= EATING_RATIO * other.radius && !other.faded;
  const fits = massOf(cell.radius) + massOf(other.radius) <= MASS.largest;
  return fits && cell.radius >= other.radius && time >= Math.max(cell.mergesAt, other.mergesAt);
}

function swallow(world: Arena, cell: Cell, other: Cell): void {
  const { cells, players } = world.tables;
  const { player } = other;
  grow(cell, massOf(other.radius));
  cells.remove(other);
  if (cells.ownedBy(player).length) return;
  const [me] = players.ownedBy(player);
  // `best` is brought up to date only once a second.
  const best = Math.max(me.best, totalMass([other]));
  me.best = best;
  world.score(player, best);
  world.emit('eaten', { by: cell.name, best }, { to: player });
}

/** Lets a cell eat all that it covers. Each query looks only at what lies near. */
export function eat(world: Arena, cell: Cell): void {
  const { cells, foods, pellets, viruses } = world.tables;
  graze(cell, foods, MASS.food);
  graze(cell, pellets, MASS.pellet);
  if (graze(cell, viruses, MASS.virus)) burst(world, cell);
  for (const other of cells.near(cell, cell.radius)) {
    if (other !== cell && mayEat(world, cell, other) && covers(cell, other, other.radius)) swallow(world, cell, other);
  }
}
