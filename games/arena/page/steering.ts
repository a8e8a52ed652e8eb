import type { Seat } from 'tickwell/client';
import { ARROW_KEYS, isShortcut } from '../../../web/arrow-keys.js';
import type { arena } from '../game.js';
import { type Camera, onMap, type Point } from './camera.js';

/** Keys aim this far off the map, so that the target stays the same while they are held. */
const FAR = 1_000_000;

/** Follows the pointer and the keys. Call the result with each new camera, which may move the map under the pointer. */
export function steering(seat: Seat<typeof arena>, canvas: HTMLCanvasElement): (camera: Camera) => void {
  const held = new Set<string>();
  let pointer: Point | undefined;
  let sent: Point | undefined;

  function aim(target: Point): void {
    const [x, y] = [Math.round(target.x), Math.round(target.y)];
    if (x !== sent?.x || y !== sent.y) seat.control((sent = { x, y }));
  }

  function aimByKeys(): void {
    pointer = undefined;
    const x = FAR * (Number(held.has('right')) - Number(held.has('left')));
    const y = FAR * (Number(held.has('down')) - Number(held.has('up')));
    const [cell] = seat.mine.cells;
    if (cell) aim(x || y ? { x, y } : cell);
  }

  canvas.onpointerdown = canvas.onpointermove = ({ offsetX, offsetY }) => {
    if (!held.size) pointer = { x: offsetX, y: offsetY };
  };
  addEventListener('keydown', (event) => {
    const direction = ARROW_KEYS[event.code];
    if (!direction || isShortcut(event)) return;
    event.preventDefault();
    held.add(direction);
    aimByKeys();
  });
  addEventListener('keyup', ({ code }) => held.delete(ARROW_KEYS[code] ?? '') && aimByKeys());
  addEventListener('blur', () => {
    if (!held.size) return;
    held.clear();
    aimByKeys();
  });

  // A new cell has no target, and a world that was interrupted may have missed the last one.
  const forget = (): void => (sent = undefined);
  seat.onEvent('eaten', forget);
  seat.onStatus(forget);

  return (camera) => {
    if (pointer) aim(onMap(camera, pointer));
    else if (held.size) aimByKeys();
  };
}
