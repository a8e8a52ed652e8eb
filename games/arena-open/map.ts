import type { World } from 'tickwell';
import { type arenaOpen, MAX_BORDER } from './game.js';
import type { Point } from './motion.js';

type Arena = World<typeof arenaOpen>;

const MIN_BORDER = 2500;
const AREA_PER = { player: 256_000, food: 16_000, virus: 1_500_000 };
/** Spreads the stocking of a map that has grown over many ticks. */
const FOODS_PER_TICK = 400;
const SHRINK = 10;

const areaOf = ({ globals }: Arena): number => 4 * globals.border ** 2;
export const usualViruses = (world: Arena): number => Math.floor(areaOf(world) / AREA_PER.virus);

export function anywhere({ random, globals: { border } }: Arena): Point {
  return { x: random.int(-border, border), y: random.int(-border, border) };
}

/** A place with no cell near it, or on a crowded map the last one tried. */
export function clearPlace(world: Arena): Point {
  let place = anywhere(world);
  for (let tries = 0; tries < 8 && world.tables.cells.near(place, 250).length; tries++) place = anywhere(world);
  return place;
}

function fittingBorder({ players }: Arena): number {
  return Math.min(MAX_BORDER, Math.max(MIN_BORDER, Math.round(Math.sqrt(players.size * AREA_PER.player) / 2)));
}

/** Makes room for everyone, at once. */
export function widen(world: Arena): void {
  world.globals.border = Math.max(world.globals.border, fittingBorder(world));
}

/** Draws the border in a little if the map is too empty, and clears the strip that this leaves outside. */
export function narrow(world: Arena): void {
  const old = world.globals.border;
  if (old - SHRINK < fittingBorder(world)) return;
  world.globals.border -= SHRINK;
  const strips = [-old, old - SHRINK].flatMap((edge) => [
    { x: edge, y: -old, width: SHRINK, height: 2 * old },
    { x: -old, y: edge, width: 2 * old, height: SHRINK },
  ]);
  const { foods, pellets, viruses } = world.tables;
  for (const strip of strips) {
    for (const food of foods.within(strip)) foods.remove(food);
    for (const pellet of pellets.within(strip)) pellets.remove(pellet);
    for (const virus of viruses.within(strip)) viruses.remove(virus);
  }
}

/** Replaces what has been eaten. */
export function restock(world: Arena): void {
  const { foods, viruses } = world.tables;
  const missing = Math.min(FOODS_PER_TICK, Math.floor(areaOf(world) / AREA_PER.food) - foods.size);
  for (let i = 0; i < missing; i++) foods.add(anywhere(world));
  if (viruses.size < usualViruses(world)) viruses.add(clearPlace(world));
}
