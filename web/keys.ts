export type Direction = 'up' | 'down' | 'left' | 'right';

/** The arrows and WASD, by `KeyboardEvent.code`, so that they lie in the same place on any keyboard. */
export const ARROW_KEYS: Partial<Record<string, Direction>> = {
  ArrowUp: 'up',
  ArrowDown: 'down',
  ArrowLeft: 'left',
  ArrowRight: 'right',
  KeyW: 'up',
  KeyS: 'down',
  KeyA: 'left',
  KeyD: 'right',
};

/** Hears the keys that are meant for the game: not the browser's shortcuts, typing, or the press of a focused button. */
export function onKey(listener: (event: KeyboardEvent) => void): void {
  addEventListener('keydown', (event) => {
    const focused =
      event.code === 'Space' || event.key === 'Enter' ? 'input, select, button, summary, a' : 'input, select';
    if (!(event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).closest(focused)))
      listener(event);
  });
}

/** Reports the way that the held arrows point, as -1, 0 or 1 on each axis, whenever a key goes down or up. */
export function onArrows(listener: (x: number, y: number) => void): void {
  const held = new Set<Direction | undefined>();
  const along = (plus: Direction, minus: Direction): number => Number(held.has(plus)) - Number(held.has(minus));
  const report = (): void => listener(along('right', 'left'), along('down', 'up'));
  onKey((event) => {
    if (!ARROW_KEYS[event.code]) return;
    event.preventDefault();
    held.add(ARROW_KEYS[event.code]);
    report();
  });
  addEventListener('keyup', ({ code }) => held.delete(ARROW_KEYS[code]) && report());
  addEventListener('blur', () => {
    if (!held.size) return;
    held.clear();
    report();
  });
}
