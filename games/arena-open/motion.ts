import type { Player, Row, World } from 'tickwell';
import type { arenaOpen } from './game.js';

// The server runs this file, and so does the page, ahead of the server.

export type Point = { readonly x: number; readonly y: number };
export type Disc = Point & { readonly radius: number };
type Cell = Row<typeof arenaOpen, 'cells'>;

/** The share of what is left of a boost that each tick uses. */
export const BOOST_SHARE = 0.1;
/** A cell slows down when its target is nearer than this. */
const EASING = 60;

export const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
export const inside = (border: number, value: number): number => Math.max(-border, Math.min(border, value));

/** The centre of mass of some cells. */
export function middleOf(cells: readonly Disc[]): Point {
  let [x, y, area] = [0, 0, 0];
  for (const cell of cells) {
    const weight = cell.radius * cell.radius;
    x += cell.x * weight;
    y += cell.y * weight;
    area += weight;
  }
  return { x: x / area, y: y / area };
}

/** The long and the short side of what the owner of these cells sees. */
export function sightOf(cells: readonly Disc[]): { long: number; short: number } {
  const zoom = Math.max(1, cells.reduce((sum, { radius }) => sum + radius, 0) / 64) ** 0.4;
  return { long: 1600 * zoom, short: 1000 * zoom };
}

/** The leader, whom spectators follow. */
export function firstOf<Leader extends { player: Player; mass: number }>(
  leaders: Iterable<Leader>,
): Leader | undefined {
  return [...leaders].sort((a, b) => b.mass - a.mass || a.player - b.player)[0];
}

function swim(cell: Cell, target: Point): void {
  const away = distance(cell, target);
  const share = (88 * cell.radius ** -0.44) / Math.max(EASING, away);
  cell.x += (target.x - cell.x) * share + cell.boostX * BOOST_SHARE;
  cell.y += (target.y - cell.y) * share + cell.boostY * BOOST_SHARE;
  if (!cell.boostX && !cell.boostY) return;
  const left = Math.abs(cell.boostX) + Math.abs(cell.boostY) < 4 ? 0 : 1 - BOOST_SHARE;
  cell.boostX *= left;
  cell.boostY *= left;
}

/** Parts two cells that overlap. The lighter one gives more way. */
function pushApart(a: Cell, b: Cell): void {
  const apart = distance(a, b);
  const overlap = a.radius + b.radius - apart;
  if (overlap <= 0) return;
  const [x, y] = apart ? [(b.x - a.x) / apart, (b.y - a.y) / apart] : [1, 0];
  const byB = (overlap * a.radius ** 2) / (a.radius ** 2 + b.radius ** 2);
  a.x -= x * (overlap - byB);
  a.y -= y * (overlap - byB);
  b.x += x * byB;
  b.y += y * byB;
}

/** A cell that has just been thrown passes through its owner's others. */
const isFlying = ({ boostX, boostY }: Cell): boolean => Math.abs(boostX) + Math.abs(boostY) > 200;

/** Moves a player's cells by one tick. */
export function step(world: World<typeof arenaOpen>, player: Player, aim: Point | undefined): void {
  const [me] = world.tables.players.ownedBy(player);
  const cells = world.tables.cells.ownedBy(player);
  if (!me || !cells.length) return;
  if (aim && !me.away) [me.aimX, me.aimY] = [aim.x, aim.y];

  const middle = middleOf(cells);
  const target = { x: middle.x + me.aimX, y: middle.y + me.aimY };
  for (const cell of cells) swim(cell, target);

  const solid = cells.filter((cell) => !isFlying(cell));
  for (let i = 1; i < solid.length; i++) {
    for (let j = 0; j < i; j++) {
      if (world.time < Math.max(solid[i].mergesAt, solid[j].mergesAt)) pushApart(solid[j], solid[i]);
    }
  }
  const { border } = world.globals;
  for (const cell of cells) {
    cell.x = inside(border, cell.x);
    cell.y = inside(border, cell.y);
  }
}
