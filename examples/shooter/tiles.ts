import type { Level } from 'tickwell';
import type { Shooter, Team } from './game.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export const WALL = '#';
export const FLOOR = '.';
export const SPAWN: Record<Team, string> = { red: 'R', blue: 'B' };

export const distance = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);
export const bearing = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);
export const ahead = ({ x, y }: Point, angle: number, length: number): Point => ({
  x: x + Math.cos(angle) * length,
  y: y + Math.sin(angle) * length,
});

/** All that lies outside the level is wall. */
export function isWall({ tiles }: Level<Shooter>, x: number, y: number): boolean {
  return (tiles[Math.floor(y)]?.[Math.floor(x)] ?? WALL) === WALL;
}

/** The centres of the tiles of one kind. */
export function placesOf({ tiles }: Level<Shooter>, kind: string): Point[] {
  return tiles.flatMap((line, y) => [...line].flatMap((tile, x) => (tile === kind ? { x: x + 0.5, y: y + 0.5 } : [])));
}

/** How far a ray goes until it meets a wall, up to `limit`. It goes from one edge between tiles to the next. */
export function reach(level: Level<Shooter>, from: Point, angle: number, limit: number): number {
  const dx = Math.cos(angle);
  const dy = Math.sin(angle);
  let x = Math.floor(from.x);
  let y = Math.floor(from.y);
  let gone = 0;
  while (gone < limit && !isWall(level, x, y)) {
    const toX = dx ? (x + Number(dx > 0) - from.x) / dx : Infinity;
    const toY = dy ? (y + Number(dy > 0) - from.y) / dy : Infinity;
    if (toX < toY) x += Math.sign(dx);
    else y += Math.sign(dy);
    gone = Math.min(toX, toY);
  }
  return Math.min(gone, limit);
}

/** Moves a circle out of the walls that it overlaps, so that it slides along them and around corners. */
export function outOfWalls(level: Level<Shooter>, { x, y }: Point, radius: number): Point {
  const column = Math.floor(x);
  const line = Math.floor(y);
  // The sides come before the corners, or the joint between two tiles of a flat wall would catch the circle.
  for (const [across, down] of [...SIDES, ...CORNERS]) {
    if (!isWall(level, column + across, line + down)) continue;
    const left = column + across;
    const top = line + down;
    const nearest = { x: Math.max(left, Math.min(x, left + 1)), y: Math.max(top, Math.min(y, top + 1)) };
    const gap = distance(nearest, { x, y });
    if (gap >= radius || gap === 0) continue;
    x = nearest.x + ((x - nearest.x) * radius) / gap;
    y = nearest.y + ((y - nearest.y) * radius) / gap;
  }
  return { x, y };
}

export const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const CORNERS = [
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];
