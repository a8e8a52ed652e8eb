import type { Page } from 'playwright-core';
import { arena, HEIGHT, WIDTH } from '../../../games/arena/game.js';
import { cameraFor } from '../../../games/arena/page/camera.js';
import { sessionOn } from '../process/servers.js';
import { until } from '../until.js';

type Point = { x: number; y: number };

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
export const pageOf = (server: { url: string }) => `${server.url}/games/arena/`;

export async function watch(server: { url: string }, world: number) {
  const seat = await (await sessionOn(server)).join(world, { game: arena, spectate: true });
  const cellOf = (name: string) => seat.state.cells.find((cell) => cell.name === name);
  return { seat, cellOf };
}

/** Moves the mouse to a point of the map, on a page that shows all of it. */
export async function pointAt(page: Page, { x, y }: Point) {
  const box = await page.locator('canvas').boundingBox();
  const camera = cameraFor(box, undefined);
  await page.mouse.move(box.x + camera.x + x * camera.scale, box.y + camera.y + y * camera.scale);
}

/** Steers a cell some way towards the middle of the map, and waits until it is there. */
export async function steerAway(page: Page, cell: () => Point) {
  const { x, y } = await until(cell);
  const target = { x: x + (x < WIDTH / 2 ? 150 : -150), y: y + (y < HEIGHT / 2 ? 100 : -100) };
  await pointAt(page, target);
  await until(() => distance(cell(), target) < 3);
}
