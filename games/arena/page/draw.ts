import type { State } from 'tickwell';
import { disc } from '../../../web/animate.js';
import { type arena, HEIGHT, WIDTH } from '../game.js';
import type { Camera } from './camera.js';

type Arena = State<typeof arena>;
type Cell = Arena['cells'][number];

const GRID = 60;

/** Steps round the colour wheel by the golden angle, so that near numbers get far colours. */
export const colourOf = (number: number, lightness = 66): string => `hsl(${(number * 137.5) % 360} 78% ${lightness}%)`;

export function draw(pen: CanvasRenderingContext2D, camera: Camera, { cells, foods }: Arena, own?: Cell): void {
  pen.translate(camera.x, camera.y);
  pen.scale(camera.scale, camera.scale);
  const pixel = 1 / camera.scale;

  pen.fillStyle = '#111829';
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.fillStyle = '#1a2339';
  for (let x = 0; x <= WIDTH; x += GRID) pen.fillRect(x, 0, pixel, HEIGHT);
  for (let y = 0; y <= HEIGHT; y += GRID) pen.fillRect(0, y, WIDTH, pixel);

  for (const { id, x, y } of foods) disc(pen, x, y, 4.5, colourOf(id, 70));

  const smallestFirst = cells.toSorted((a, b) => a.radius - b.radius);
  for (const { player, x, y, radius } of smallestFirst) {
    disc(pen, x, y, radius, colourOf(player, 48));
    disc(pen, x, y, radius - Math.min(6, radius / 6), colourOf(player));
  }
  if (own) {
    pen.beginPath();
    pen.arc(own.x, own.y, own.radius + 4 * pixel, 0, 2 * Math.PI);
    pen.lineWidth = 2 * pixel;
    pen.strokeStyle = '#fff';
    pen.stroke();
  }
  for (const cell of smallestFirst) drawName(pen, cell, pixel, cell === own);
}

/** A name goes inside a cell that has room for it, and otherwise below it, or above at the map's edge. */
function drawName(pen: CanvasRenderingContext2D, { name, x, y, radius }: Cell, pixel: number, isOwn: boolean): void {
  const text = isOwn ? 'You' : name;
  const fitting = (3 * radius) / Math.max(6, text.length);
  const isInside = fitting >= 11 * pixel;
  pen.font = `600 ${Math.round(isInside ? fitting : 12 * pixel)}px system-ui, "Liberation Sans", sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.fillStyle = isInside ? '#0b0f1a' : isOwn ? '#fff' : '#b4bed6';
  const gap = radius + 15 * pixel;
  pen.fillText(text, x, isInside ? y : y + gap > HEIGHT - 8 * pixel ? y - gap : y + gap);
}
