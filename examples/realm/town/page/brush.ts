import type { Point } from '../../tiles.js';

/** Simple shapes around a point, with lengths in tiles. */
export interface Brush {
  box(colour: string, x: number, y: number, width: number, height: number): void;
  oval(colour: string, x: number, y: number, across: number, down?: number): void;
  label(colour: string, text: string, y: number): void;
}

const LABEL_PIXELS = 12;

export function brushAt(context: CanvasRenderingContext2D, scale: number, at: Point): Brush {
  const [left, top] = [at.x * scale, at.y * scale];
  return {
    box(colour, x, y, width, height) {
      context.fillStyle = colour;
      context.fillRect(left + x * scale, top + y * scale, width * scale, height * scale);
    },
    oval(colour, x, y, across, down = across) {
      context.fillStyle = colour;
      context.beginPath();
      context.ellipse(left + x * scale, top + y * scale, across * scale, down * scale, 0, 0, 2 * Math.PI);
      context.fill();
    },
    label(colour, text, y) {
      Object.assign(context, { font: `600 ${LABEL_PIXELS}px system-ui, sans-serif`, textAlign: 'center' });
      Object.assign(context, { lineWidth: 3, lineJoin: 'round', strokeStyle: '#17141f', fillStyle: colour });
      context.strokeText(text, left, top + y * scale);
      context.fillText(text, left, top + y * scale);
    },
  };
}
