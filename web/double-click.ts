const DOUBLE_TAP = { ms: 500, pixels: 24 };

/**
 * Drops the second click of a double click on any button or link of the page. By then the first may have put another
 * under the pointer: the next row's, or that of a dialog. What is within `[data-repeatable]` gets every click.
 */
export function ignoreDoubleClicks(): void {
  let isTouch = false;
  let lastTap: MouseEvent | undefined;

  /** Not every phone counts taps in `detail`. */
  function isSecondTap(tap: MouseEvent): boolean {
    const last = lastTap;
    lastTap = tap;
    if (!last || tap.timeStamp - last.timeStamp > DOUBLE_TAP.ms) return false;
    return Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < DOUBLE_TAP.pixels;
  }

  function drop(event: Event): void {
    if ((event.target as Element).closest('[data-repeatable]')) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function onClick(click: MouseEvent): void {
    // A click that a key made has no `detail`.
    const isSecond = (isTouch && click.detail > 0 && isSecondTap(click)) || click.detail > 1;
    if (isSecond && (click.target as Element).closest('button, a')) drop(click);
  }

  addEventListener('pointerdown', ({ pointerType }) => (isTouch = pointerType === 'touch'), true);
  addEventListener('click', onClick, true);
  // An Enter that is held down would open a dialog, and then confirm it.
  addEventListener('keydown', (event) => event.key === 'Enter' && event.repeat && drop(event), true);
}
