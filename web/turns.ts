import { element } from './element.js';
import { icon } from './icons.js';
import { ARROW_KEYS, type Direction, onKey } from './keys.js';
import './turns.css';

const SWIPE_PIXELS = 22;

/** Hears turns from the keys, from swipes over `area`, and from a pad of four buttons that it adds there. */
export function onTurn(area: HTMLElement, turn: (direction: Direction) => void): void {
  onKey((event) => {
    const direction = ARROW_KEYS[event.code];
    if (!direction) return;
    event.preventDefault();
    if (!event.repeat) turn(direction);
  });

  // One stroke may make several turns.
  let stroke: { x: number; y: number; direction?: Direction } | undefined;
  area.style.touchAction = 'none';
  area.onpointerdown = ({ x, y }) => (stroke = { x, y });
  area.onpointermove = ({ x, y, buttons }) => {
    if (!stroke || !buttons) return;
    const [dx, dy] = [x - stroke.x, y - stroke.y];
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    const direction = Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? 'right' : 'left') : dy > 0 ? 'down' : 'up';
    if (direction !== stroke.direction) turn(direction);
    stroke = { x, y, direction };
  };
  addEventListener('pointerup', () => (stroke = undefined));

  const buttons = (['up', 'left', 'down', 'right'] as const).map((direction) => {
    const button = element('button', { id: direction, ariaLabel: direction }, icon('back'));
    // A press turns sooner than a click, which is left for keyboards.
    button.onpointerdown = () => turn(direction);
    button.onclick = ({ detail }) => detail === 0 && turn(direction);
    return button;
  });
  area.append(element('div', { className: 'pad for-players' }, ...buttons));
}
