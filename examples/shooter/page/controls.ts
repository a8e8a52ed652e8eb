import type { Controls } from 'tickwell';
import type { Shooter } from '../game.js';
import { bearing, distance, type Point } from '../tiles.js';
import { find } from './dom.js';

/** How far a thumb goes for a full push, in CSS pixels. */
const STICK_REACH = 48;
/** A smaller push of the right stick only aims. */
const FIRING_PUSH = 0.5;
const STILL: Point = { x: 0, y: 0 };

/** A stick that appears under a thumb. */
class Stick {
  push = STILL;
  private thumb: PointerEvent | undefined;

  constructor(private readonly ring: HTMLElement) {
    addEventListener('blur', () => this.release());
    addEventListener('pointermove', (event) => this.holds(event) && this.move(event));
    for (const end of ['pointerup', 'pointercancel'] as const)
      addEventListener(end, (event) => this.holds(event) && this.release());
  }

  grab(thumb: PointerEvent): void {
    this.thumb = thumb;
    this.ring.hidden = false;
    this.ring.style.translate = `${thumb.x}px ${thumb.y}px`;
    this.move(thumb);
  }

  release(): void {
    this.thumb = undefined;
    this.push = STILL;
    this.ring.hidden = true;
  }

  private holds({ pointerId }: PointerEvent): boolean {
    return pointerId === this.thumb?.pointerId;
  }

  private move(to: Point): void {
    const from = this.thumb as Point;
    const full = Math.max(STICK_REACH, distance(from, to));
    this.push = { x: (to.x - from.x) / full, y: (to.y - from.y) / full };
    const knob = this.ring.firstElementChild as HTMLElement;
    knob.style.translate = `${this.push.x * STICK_REACH}px ${this.push.y * STICK_REACH}px`;
  }
}

/** Listens to keys, mouse and thumbs. The result gives the controls, for a soldier at a place on the screen. */
export function listen(canvas: HTMLCanvasElement): (onScreen: Point, aim: number) => Controls<Shooter> {
  const [moving, aiming] = [new Stick(find('#move')), new Stick(find('#aim'))];
  const held = new Set<string>();
  /** What was pressed since the last frame, even if it has been let go. */
  const tapped = new Set<string>();
  let mouse: Point | undefined;

  const press = (code: string): void => {
    held.add(code);
    tapped.add(code);
  };
  addEventListener('keydown', ({ code, target }) => target instanceof HTMLInputElement || press(code));
  addEventListener('keyup', ({ code }) => held.delete(code));
  for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => held.delete('Mouse'));
  addEventListener('pointermove', (event) => (mouse = event.pointerType === 'touch' ? undefined : event));
  addEventListener('blur', () => {
    held.clear();
    tapped.clear();
  });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('pointerdown', (event) => {
    if (event.pointerType === 'touch') (event.x < innerWidth / 2 ? moving : aiming).grab(event);
    else press('Mouse');
  });

  const isDown = (...codes: string[]): number => Number(codes.some((code) => held.has(code) || tapped.has(code)));
  return (onScreen, aim) => {
    const push = distance(STILL, aiming.push);
    const controls = {
      x: isDown('KeyD', 'ArrowRight') - isDown('KeyA', 'ArrowLeft') || moving.push.x,
      y: isDown('KeyS', 'ArrowDown') - isDown('KeyW', 'ArrowUp') || moving.push.y,
      aim: push ? bearing(STILL, aiming.push) : mouse ? bearing(onScreen, mouse) : aim,
      fire: push > FIRING_PUSH || isDown('Mouse', 'Space') > 0,
    };
    tapped.clear();
    return controls;
  };
}
