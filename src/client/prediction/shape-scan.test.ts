import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Grid } from '../../game/tables/grid.js';
import { ShapeScan } from './shape-scan.js';

const place = fc.integer({ min: -50, max: 150 });
const extent = fc.nat(40);
const shape = fc.tuple(place, place, extent, extent, extent);

test("a scan finds the same shapes as the server's grid", () => {
  const agree = fc.property(fc.array(shape, { minLength: 1, maxLength: 30 }), shape, (shapes, wanted) => {
    const [scanned, indexed] = [ShapeScan, Grid].map((Index) => {
      const index = new Index({ x: 0, y: 0, width: 100, height: 100 }, new Float64Array(shapes.flat()), 5);
      for (const slot of shapes.keys()) index.place(slot);
      index.remove(0);
      const found: number[] = [];
      return new Set(found.slice(0, index.find(...wanted, found)));
    });
    expect(scanned).toEqual(indexed);
  });
  fc.assert(agree, { seed: 1 });
});
