type Pen = CanvasRenderingContext2D;
type Point = { readonly x: number; readonly y: number };

const TURN = 2 * Math.PI;
const FOOD_HUES = [0, 32, 52, 140, 175, 205, 265, 320];

/** The opacity of what is out of play while its player is away. */
export const FADED = 0.3;

/** Steps round the colour wheel by the golden angle, so that near numbers get far hues. */
export const hueOf = (number: number): number => (number * 137.5) % 360;
export const colour = (hue: number, lightness = 60, alpha = 1): string => `hsl(${hue} 74% ${lightness}% / ${alpha})`;

export function disc(pen: Pen, x: number, y: number, radius: number, fill: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fillStyle = fill;
  pen.fill();
}

export function ring(pen: Pen, x: number, y: number, radius: number, width: number, stroke: string): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.lineWidth = width;
  pen.strokeStyle = stroke;
  pen.stroke();
}

/** A round cell with a rim and a gleam. */
export function paintCell(pen: Pen, { x, y, faded }: Point & { faded?: boolean }, radius: number, hue: number): void {
  pen.globalAlpha = faded ? FADED : 1;
  const rim = Math.min(radius / 7, 4 + radius / 30);
  disc(pen, x, y, radius, colour(hue, 68));
  disc(pen, x, y, radius - rim, colour(hue, 50));
  pen.beginPath();
  pen.arc(x, y, (radius - rim) * 0.8, 0.58 * TURN, 0.69 * TURN);
  Object.assign(pen, { lineWidth: radius / 12, lineCap: 'round', strokeStyle: '#ffffff40' });
  pen.stroke();
  pen.globalAlpha = 1;
}

/** Dots in a few colours, which their ids pick. */
export function paintFoods(pen: Pen, foods: readonly (Point & { id: number })[], radius: number): void {
  FOOD_HUES.forEach((hue, kind) => {
    const fill = colour(hue, 66);
    for (const { id, x, y } of foods) if (id % FOOD_HUES.length === kind) disc(pen, x, y, radius, fill);
  });
}

/** A floor with a grid, in lines one pixel wide. */
export function paintFloor(pen: Pen, from: Point, to: Point, spacing: number, pixel: number): void {
  pen.fillStyle = '#111829';
  pen.fillRect(from.x, from.y, to.x - from.x, to.y - from.y);
  pen.fillStyle = '#1a2339';
  const first = (edge: number): number => Math.ceil(edge / spacing) * spacing;
  for (let x = first(from.x); x <= to.x; x += spacing) pen.fillRect(x, from.y, pixel, to.y - from.y);
  for (let y = first(from.y); y <= to.y; y += spacing) pen.fillRect(from.x, y, to.x - from.x, pixel);
}
