import { waypoint } from '../../paths.js';
import type { Point, TileMap } from '../../tiles.js';
import type { Camera } from './camera.js';

/** A key sends the hero towards a point this many tiles ahead. */
const AHEAD = 8;

/** Where the player wants to go: along the keys that are down, or to the tile that they last pressed. */
export class Steering {
  goal: Point | undefined;
  private readonly held = new Set<string>();
  /** In the canvas's pixels, until the next frame finds its tile. */
  private pressed: Point | undefined;

  constructor(canvas: HTMLCanvasElement) {
    addEventListener('keydown', ({ code, target }) => {
      if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) this.held.add(code);
    });
    addEventListener('keyup', ({ code }) => this.held.delete(code));
    addEventListener('blur', () => this.held.clear());
    for (const type of ['pointerdown', 'pointermove'] as const) {
      canvas.addEventListener(type, ({ buttons, offsetX, offsetY }) => {
        if (buttons) this.pressed = { x: offsetX, y: offsetY };
      });
    }
  }

  /** The point to send as the control `to`. */
  target(map: TileMap, hero: Point, camera: Camera): Point | undefined {
    const { pressed } = this;
    if (pressed) this.goal = { x: camera.x + pressed.x / camera.scale, y: camera.y + pressed.y / camera.scale };
    this.pressed = undefined;

    const isDown = (...codes: string[]): number => Number(codes.some((code) => this.held.has(code)));
    const across = isDown('KeyD', 'ArrowRight') - isDown('KeyA', 'ArrowLeft');
    const down = isDown('KeyS', 'ArrowDown') - isDown('KeyW', 'ArrowUp');
    if (across || down) {
      this.goal = undefined;
      return { x: hero.x + across * AHEAD, y: hero.y + down * AHEAD };
    }
    const next = this.goal && waypoint(map, hero, this.goal);
    if (!next || (Math.abs(next.x - hero.x) < 0.05 && Math.abs(next.y - hero.y) < 0.05)) this.goal = undefined;
    return next;
  }
}
