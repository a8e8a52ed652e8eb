import type { TableSchema } from '../game/schema.js';
import type { RowValues } from '../wire/mirror.js';

const TURN = 2 * Math.PI;

/** Knows which fields of a table change smoothly, and mixes two states of a row. */
export class Blender {
  private readonly smooth: { name: string; angle: boolean }[] = [];
  readonly axes: string[] = [];

  constructor(table: TableSchema) {
    for (const [name, field] of Object.entries(table.fields)) {
      const spec = field.kind === 'optional' ? field.of : field;
      if (spec.kind === 'angle' || (spec.kind === 'number' && !spec.integer))
        this.smooth.push({ name, angle: spec.kind === 'angle' });
      if (field.role === 'x' || field.role === 'y') this.axes.push(name);
    }
  }

  distance(from: RowValues, to: RowValues): number {
    return Math.hypot(...this.axes.map((name) => (to[name] as number) - (from[name] as number))) || 0;
  }

  /** Fields that do not change smoothly are those of `rest`. */
  blend(from: RowValues, to: RowValues, share: number, rest = from): RowValues {
    const row = { ...rest };
    for (const { name, angle } of this.smooth) {
      const start = from[name];
      const end = to[name];
      if (typeof start !== 'number' || typeof end !== 'number') continue;
      const change = end - start;
      row[name] = start + (angle ? change - TURN * Math.round(change / TURN) : change) * share;
    }
    return row;
  }
}
