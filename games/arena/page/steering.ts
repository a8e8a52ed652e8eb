import type { Seat } from 'tickwell/client';
import { onArrows } from '../../../web/keys.js';
import type { arena } from '../game.js';
import { type Camera, onMap, type Point } from './camera.js';

/** Keys aim this far off the map, so that the target stays the same while they are held. */
const FAR = 1_000_000;

/** Follows the pointer and the keys. Call the result with each new camera, which may move the map under the pointer. */
export function steering(seat: Seat<typeof arena>, canvas: HTMLCanvasElement): (camera: Camera) => void {
  let keys: Point | undefined;
  let pointer: Point | undefined;
  let sent: Point | undefined;

  function aim(target: Point): void {
    const [x, y] = [Math.round(target.x), Math.round(target.y)];
    if (x !== sent?.x || y !== sent.y) seat.control((sent = { x, y }));
  }

  canvas.onpointerdown = canvas.onpointermove = ({ offsetX, offsetY }) => {
    if (!keys) pointer = { x: offsetX, y: offsetY };
  };
  onArrows((x, y) => {
    pointer = undefined;
    keys = x || y ? { x: FAR * x, y: FAR * y } : undefined;
    const [cell] = seat.mine.cells;
    if (cell) aim(keys ?? cell);
  });

  // A new cell has no target, nor has one whose player was away, and a world that was paused missed the last one.
  const forget = (): void => (sent = undefined);
  seat.onFrame(() => seat.mine.cells[0]?.targetX === undefined && forget());
  seat.onStatus(forget);
  seat.onPause(forget);

  return (camera) => {
    if (pointer) aim(onMap(camera, pointer));
    else if (keys) aim(keys);
  };
}
