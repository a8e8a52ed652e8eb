import type { Level } from 'tickwell';
import { RANGE, type Shooter, TEAMS, type Team } from '../game.js';
import { ahead, isWall, type Point, placesOf, reach, SIDES, SPAWN, WALL } from '../tiles.js';

export const COLOURS: Record<Team, string> = { red: '#ff6257', blue: '#4fb4ff' };

const RAYS = 360;

/** All that a soldier at `eye` has in sight. It only shows the fog: the server has left out what lies in it. */
function light(pen: CanvasRenderingContext2D, level: Level<Shooter>, eye: Point, strength: number): void {
  pen.beginPath();
  for (let ray = 0; ray < RAYS; ray++) {
    const angle = (2 * Math.PI * ray) / RAYS;
    // A little way into the wall, which is drawn over it, so that no gap shows between two rays.
    const { x, y } = ahead(eye, angle, Math.min(RANGE, reach(level, eye, angle, RANGE) + 0.15));
    pen.lineTo(x, y);
  }
  const glow = pen.createRadialGradient(eye.x, eye.y, 0, eye.x, eye.y, RANGE);
  glow.addColorStop(0, `rgb(150 160 165 / ${strength})`);
  glow.addColorStop(0.9, `rgb(84 104 130 / ${strength * 0.55})`);
  glow.addColorStop(1, 'rgb(84 104 130 / 0)');
  pen.fillStyle = glow;
  pen.fill();
}

/** Returns a function that draws the level, lit by the player's own soldier and by those of their team. */
export function levelPainter(level: Level<Shooter>) {
  const [width, height] = [level.tiles[0].length, level.tiles.length];
  const [grid, walls, edges] = [new Path2D(), new Path2D(), new Path2D()];
  const pads = TEAMS.map((team) => ({ team, places: placesOf(level, SPAWN[team]) }));
  for (let x = 0; x < width; x++) grid.rect(x - 0.015, 0, 0.03, height);
  for (let y = 0; y < height; y++) grid.rect(0, y - 0.015, width, 0.03);
  for (const { x, y } of placesOf(level, WALL)) {
    walls.rect(x - 0.5, y - 0.5, 1, 1);
    for (const [across, down] of SIDES) {
      if (isWall(level, x + across, y + down)) continue;
      edges.moveTo(x + (across - down) / 2, y + (down - across) / 2);
      edges.lineTo(x + (across + down) / 2, y + (down + across) / 2);
    }
  }

  return (pen: CanvasRenderingContext2D, own: Point | undefined, mates: readonly Point[]): void => {
    pen.fillStyle = '#0d121b';
    pen.fillRect(0, 0, width, height);
    for (const mate of mates) light(pen, level, mate, 0.22);
    if (own) light(pen, level, own, 0.55);
    pen.fillStyle = '#070a1059';
    pen.fill(grid);
    pen.lineWidth = 0.05;
    for (const { team, places } of pads) {
      pen.strokeStyle = `${COLOURS[team]}70`;
      for (const { x, y } of places) pen.strokeRect(x - 0.42, y - 0.42, 0.84, 0.84);
    }
    pen.fillStyle = '#1a2332';
    pen.fill(walls);
    pen.strokeStyle = '#52657f';
    pen.lineWidth = 0.06;
    pen.lineCap = 'square';
    pen.stroke(edges);
  };
}
