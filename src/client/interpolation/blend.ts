import { blendValue, isSmooth } from '../../game/schema/blend-value.js';
import type { FieldSpec } from '../../game/schema/field.js';
import type { TableSchema } from '../../game/schema/schema.js';
import type { RowValues } from '../../wire/frames/client-state.js';

/** Mixes two states of one table's rows. */
export class Blender {
  readonly axes: string[];
  readonly #smooth: [name: string, spec: FieldSpec][];

  constructor(table: TableSchema) {
    const fields = Object.entries(table.fields);
    this.#smooth = fields.filter(([, spec]) => isSmooth(spec));
    this.axes = fields.filter(([, { role }]) => role === 'x' || role === 'y').map(([name]) => name);
  }

  distance(from: RowValues, to: RowValues): number {
    return Math.hypot(...this.axes.map((name) => (to[name] as number) - (from[name] as number))) || 0;
  }

  /** Fields that do not change smoothly are those of `rest`. */
  blend(from: RowValues, to: RowValues, share: number, rest = from): RowValues {
    const row = { ...rest };
    for (const [name, spec] of this.#smooth)
      if (from[name] !== undefined) row[name] = blendValue(spec, from[name], to[name], share);
    return row;
  }
}
