import type { Size } from '../animate.js';
import { type Hand, pictureOf } from '../hands.js';
import { disc, ring } from '../paint.js';

export interface Side {
  readonly name: string;
  readonly hand: Hand | undefined;
  readonly points: number;
  readonly won: boolean;
}

/** The picture is laid out in these units, and scaled to fit. */
const STAGE = { width: 400, height: 280 };
const LARGEST_SCALE = 1.8;
const PICTURE = 84;
const COLOURS = ['#5eead4', '#fb7185'];
const FAINT = '#94a0bd';

const images = new Map<Hand, HTMLImageElement>();

function imageOf(hand: Hand): HTMLImageElement {
  const known = images.get(hand);
  if (known) return known;
  const picture = pictureOf(hand);
  // Firefox draws no SVG image that has no size.
  for (const extent of ['width', 'height']) picture.setAttribute(extent, String(PICTURE));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
  images.set(hand, image);
  return image;
}

/** Paints two sides that face each other with their hands, and a line about the round below them. */
export function paintHands(pen: CanvasRenderingContext2D, size: Size, sides: readonly Side[], line: string): void {
  const scale = Math.min(size.width / STAGE.width, size.height / STAGE.height, LARGEST_SCALE);
  pen.translate(size.width / 2, size.height / 2);
  pen.scale(scale, scale);
  const write = (text: string, x: number, y: number, pixels: number, fillStyle: string, width = 180): void => {
    const font = `700 ${pixels}px Inter, system-ui, sans-serif`;
    Object.assign(pen, { font, fillStyle, textAlign: 'center', textBaseline: 'middle' });
    pen.fillText(text, x, y, width);
  };
  sides.forEach(({ name, hand, points, won }, i) => {
    const x = i ? 100 : -100;
    write(name, x, -112, 16, COLOURS[i]);
    disc(pen, x, -26, 64, '#141b2d');
    ring(pen, x, -26, 64, won ? 4 : 2, won ? COLOURS[i] : '#27314b');
    if (hand) pen.drawImage(imageOf(hand), x - PICTURE / 2, -26 - PICTURE / 2, PICTURE, PICTURE);
    else write('?', x, -24, 40, FAINT);
    write(String(points), x, 68, 32, '#e9edf7');
  });
  write('vs', 0, -26, 13, FAINT);
  write(line, 0, 114, 18, '#e9edf7', STAGE.width - 20);
}
