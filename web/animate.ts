export interface Size {
  readonly width: number;
  readonly height: number;
}

/**
 * Redraws a canvas for every frame of the screen. `draw` works in CSS pixels, and the result is sharp at any density.
 * It is told the milliseconds since the frame before.
 */
export function animate(
  canvas: HTMLCanvasElement,
  draw: (pen: CanvasRenderingContext2D, size: Size, elapsedMs: number) => void,
): void {
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  let before = performance.now();
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    const size = canvas.getBoundingClientRect();
    const width = Math.round(size.width * devicePixelRatio);
    const height = Math.round(size.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, size.width, size.height);
    if (width && height) draw(pen, size, Math.max(0, now - before));
    before = now;
  });
}

/** Moves a value toward another, by half of the way in each `halfLifeMs`, whatever the screen's rate. */
export const ease = (from: number, to: number, elapsedMs: number, halfLifeMs: number): number =>
  to + (from - to) * 0.5 ** (elapsedMs / halfLifeMs);
