import { expect, test } from 'vitest';
import { SEATS } from './game.js';
import { COLOURS } from './page/colours.js';

/** Where `#rgb` lies in Oklab, in which a distance of about 0.02 can just be seen. */
function oklab(colour: string): number[] {
  const light = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [r, g, b] = Array.from(colour.slice(1), (digit) => light(Number.parseInt(digit, 16) / 15));
  const l = Math.cbrt(0.4122 * r + 0.5363 * g + 0.0514 * b);
  const m = Math.cbrt(0.2119 * r + 0.6807 * g + 0.1074 * b);
  const s = Math.cbrt(0.0883 * r + 0.2817 * g + 0.63 * b);
  return [
    0.2105 * l + 0.7936 * m - 0.0041 * s,
    1.978 * l - 2.4286 * m + 0.4506 * s,
    0.0259 * l + 0.7828 * m - 0.8087 * s,
  ];
}

test('each seat has a colour that is far from all the others', () => {
  const places = COLOURS.map(oklab);
  const gaps = places.flatMap((a, i) => places.slice(i + 1).map((b) => Math.hypot(...a.map((v, k) => v - b[k]))));
  expect(places).toHaveLength(SEATS);
  expect(Math.min(...gaps)).toBeGreaterThan(0.1);
});
