import type { Level, World } from 'tickwell';
import { enemyOf, RADIUS, RANGE, type Shooter } from './game.js';
import { ahead, bearing, distance, type Point, reach } from './tiles.js';

export function hasClearLine(level: Level<Shooter>, from: Point, to: Point): boolean {
  const length = distance(from, to);
  return length <= RANGE && reach(level, from, bearing(from, to), length) >= length;
}

/** A shoulder that sticks out from a corner is enough to be seen. */
function sees(level: Level<Shooter>, eye: Point, body: Point): boolean {
  const across = bearing(eye, body) + Math.PI / 2;
  return [0, 0.9, -0.9].some((side) => hasClearLine(level, eye, ahead(body, across, side * RADIUS)));
}

/** Sets who is sent each soldier and shot: its own team, and the other while any of them has it in sight. */
export function updateFog({ level, tables }: World<Shooter>): void {
  for (const row of [...tables.soldiers, ...tables.shots]) {
    const enemy = enemyOf(row.team);
    const isSpotted = tables.soldiers
      .near(row, RANGE)
      .some((eye) => eye.team === enemy && !eye.faded && sees(level, eye, row));
    row.seenBy = isSpotted ? [row.team, enemy] : row.team;
  }
}
