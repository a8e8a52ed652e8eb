/** A name to draw, centred on a point of the screen. */
export interface Label {
  readonly text: string;
  readonly x: number;
  readonly y: number;
  /** The width to fill, as of a cell. The text is never smaller than can be read. */
  readonly room?: number;
}

const FONT = 'Inter, system-ui, "Liberation Sans", sans-serif';
const SIZES = { least: 12, most: 56 };
const MAX_EMS = 10;
const MAX_MEASURED = 2000;

const measured = new Map<string, { text: string; ems: number }>();
const letters = new Intl.Segmenter();

/** A name, cut short if it is very wide, and its width in font sizes. */
function measure(pen: CanvasRenderingContext2D, name: string): { text: string; ems: number } {
  const known = measured.get(name);
  if (known) return known;
  pen.font = `700 100px ${FONT}`;
  const emsOf = (text: string): number => pen.measureText(text).width / 100;
  const kept = Array.from(letters.segment(name), ({ segment }) => segment);
  let text = name;
  while (emsOf(text) > MAX_EMS && kept.pop()) text = `${kept.join('')}…`;
  if (measured.size >= MAX_MEASURED) measured.clear();
  const fresh = { text, ems: emsOf(text) };
  measured.set(name, fresh);
  return fresh;
}

/** Draws labels, most important first, and leaves out each that would cover one drawn before it. */
export function drawLabels(pen: CanvasRenderingContext2D, labels: readonly Label[]): void {
  const drawn: { x: number; y: number; width: number; size: number }[] = [];
  Object.assign(pen, { textAlign: 'center', textBaseline: 'middle', lineJoin: 'round' });
  Object.assign(pen, { fillStyle: '#fff', strokeStyle: '#0b0f1a99' });
  for (const { x, y, room = 0, text: name } of labels) {
    const { text, ems } = measure(pen, name);
    const size = Math.round(Math.max(SIZES.least, Math.min(SIZES.most, room / Math.max(4, ems))));
    const width = ems * size + 4;
    const covers = (other: (typeof drawn)[number]): boolean =>
      2 * Math.abs(other.x - x) < other.width + width && 2 * Math.abs(other.y - y) < 1.15 * (other.size + size);
    if (drawn.some(covers)) continue;
    drawn.push({ x, y, width, size });
    pen.font = `700 ${size}px ${FONT}`;
    pen.lineWidth = 1.5 + size / 10;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}
