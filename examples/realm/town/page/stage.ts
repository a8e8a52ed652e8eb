import type { HeroSeat } from '../../client.js';
import { centreOf, type Point, type TileMap } from '../../tiles.js';
import { type Brush, brushAt } from './brush.js';
import { cameraOn } from './camera.js';
import { Steering } from './controls.js';
import { find } from './dom.js';
import { drawDungeon, drawHeroes, drawTown } from './draw-figures.js';
import { drawMap } from './draw-map.js';

const canvas = find<HTMLCanvasElement>('canvas');
const context = canvas.getContext('2d') as CanvasRenderingContext2D;
const steering = new Steering(canvas);
let drawn: { level: TileMap; scale: number; image: HTMLCanvasElement } | undefined;

/** `seat.level` is another object once the world has moved to another map. */
function imageOf(level: TileMap, scale: number): HTMLCanvasElement {
  if (drawn?.level !== level || drawn.scale !== scale) drawn = { level, scale, image: drawMap(level, scale) };
  return drawn.image;
}

function playFrame(seat: HeroSeat): void {
  const { level } = seat;
  const state = seat.interpolated();
  const own = state.heroes.find(({ player }) => player === seat.player);
  if (!own) return;
  const camera = cameraOn(canvas, level, own);
  seat.control({ to: steering.target(level, own, camera) });

  const { scale } = camera;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(Math.round(-camera.x * scale), Math.round(-camera.y * scale));
  const image = imageOf(level, Math.round(scale * devicePixelRatio));
  context.drawImage(image, 0, 0, level.tiles[0].length * scale, level.tiles.length * scale);

  const at = (point: Point): Brush => brushAt(context, scale, point);
  if (steering.goal) at(centreOf(steering.goal)).oval('#fff7', 0, 0, 0.25, 0.16);
  for (const kind of ['door', 'bank']) {
    const place = level.places.find((each) => each.kind === kind);
    if (place) at(place).label('#d8c7ff', place.name, -0.6);
  }
  if ('npcs' in state) drawTown(at, state, own);
  else drawDungeon(at, state, seat.time);
  drawHeroes(at, state.heroes, own);
}

/** Draws a seat's world and steers its hero, until the seat closes. */
export function playOnStage(seat: HeroSeat): void {
  steering.goal = undefined;
  requestAnimationFrame(function frame() {
    if (seat.status === 'closed') return;
    requestAnimationFrame(frame);
    playFrame(seat);
  });
}
