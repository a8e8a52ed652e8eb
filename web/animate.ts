export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Redraws a canvas for every frame of the screen. `draw` works in CSS pixels, and the result is sharp at any density. */
export function animate(canvas: HTMLCanvasElement, draw: (pen: CanvasRenderingContext2D, size: Size) => void): void {
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    const size = canvas.getBoundingClientRect();
    const width = Math.round(size.width * devicePixelRatio);
    const height = Math.round(size.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, size.width, size.height);
    draw(pen, size);
  });
}

export function disc(pen: CanvasRenderingContext2D, x: number, y: number, radius: number, colour: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}
