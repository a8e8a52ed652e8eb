import type { FieldSpec } from '../game/field.js';
import type { Schema, Space } from '../game/schema.js';
import { type Payload, sameValue } from '../game/values.js';
import type { BitReader, BitWriter } from './bits.js';
import { Scale } from './scale.js';
import { type Codec, codecOf } from './value-codec.js';

export interface PartField {
  readonly name: string;
  /** The field's index in its table. */
  readonly column: number;
  readonly spec: FieldSpec;
  readonly scale: Scale | undefined;
  readonly codec: Codec;
}

/** What the host and every client of a cell remember alike about one part of one row. */
export interface Copy {
  /** For each field, its steps if it is quantised, and otherwise its value. */
  readonly held: unknown[];
  /** For each quantised field, by how much it changed in the cell's delta numbered `changedIn`. */
  readonly steps: number[];
  changedIn: number;
}

function usualRange(spec: FieldSpec, space: Space | undefined): [number, number] | undefined {
  if (space && spec.role === 'x') return [space.x, space.x + space.width];
  if (space && spec.role === 'y') return [space.y, space.y + space.height];
  return undefined;
}

/**
 * The fields of a table that share one audience, and so travel together. A table's base part says that a row exists.
 * A quantised number is coded against its step in the cell's previous delta: steady motion costs a bit for each axis.
 */
export class Part {
  /** Quantised positions come first. */
  readonly fields: readonly PartField[];
  private readonly axes: number;

  constructor(
    readonly index: number,
    readonly table: number,
    /** `'all'` for the base part, which all who see the row are sent. */
    readonly visibleTo: string,
    fields: readonly PartField[],
    /** An exact part repeats a row's quantised fields unrounded, for an owner who predicts. */
    readonly isExact = false,
  ) {
    const isAxis = ({ spec, scale }: PartField): boolean => (spec.role === 'x' || spec.role === 'y') && !!scale;
    this.fields = [...fields.filter(isAxis), ...fields.filter((field) => !isAxis(field))];
    this.axes = fields.filter(isAxis).length;
  }

  /** What a client should hold for a row with these values. */
  hold(values: readonly unknown[]): unknown[] {
    return this.fields.map(({ column, scale, codec }) =>
      scale ? scale.toSteps(values[column] as number) : codec.round(values[column]),
    );
  }

  /** Sets a client's row from its copy. */
  show(copy: Copy, row: Payload): void {
    const { fields } = this;
    for (let i = 0; i < fields.length; i++) {
      const { name, scale } = fields[i];
      row[name] = scale ? scale.fromSteps(copy.held[i] as number) : copy.held[i];
    }
  }

  /** `lastDelta` is the number of the cell's newest delta. */
  writeWhole(out: BitWriter, copy: Copy, lastDelta: number): void {
    const moving = copy.changedIn === lastDelta;
    out.flag(moving);
    this.fields.forEach(({ scale, codec }, i) => {
      if (scale) scale.write(out, copy.held[i] as number);
      else codec.write(out, copy.held[i]);
      if (scale && moving) out.int(copy.steps[i], i < this.axes ? 4 : 0);
    });
  }

  readWhole(source: BitReader, lastDelta: number): Copy {
    const moving = source.flag();
    const steps = this.fields.map(() => 0);
    const held = this.fields.map(({ scale, codec }, i) => {
      if (!scale) return codec.read(source);
      const value = scale.read(source);
      if (moving) steps[i] = source.int(i < this.axes ? 4 : 0);
      return value;
    });
    return { held, steps, changedIn: moving ? lastDelta : -1 };
  }

  /** Writes the change from the copy to `next` as part of the delta numbered `delta`, and applies it to the copy. */
  writeChange(out: BitWriter, copy: Copy, next: readonly unknown[], delta: number): void {
    const { fields, axes } = this;
    const { held, steps } = copy;
    if (copy.changedIn !== delta - 1) steps.fill(0);
    copy.changedIn = delta;
    let others = false;
    for (let i = axes; i < fields.length && !others; i++) others = !sameValue(held[i], next[i]);
    if (fields.length > axes) out.flag(others);
    for (let i = 0; i < fields.length; i++) {
      const changed = i < axes || (others && !sameValue(held[i], next[i]));
      if (i >= axes && others) out.flag(changed);
      const { scale, codec } = fields[i];
      if (scale) {
        const step = changed ? scale.wrap((next[i] as number) - (held[i] as number)) : 0;
        if (changed) out.int(step - steps[i]);
        steps[i] = step;
      } else if (changed) codec.writeChange(out, held[i], next[i]);
      held[i] = next[i];
    }
  }

  readChange(source: BitReader, copy: Copy, delta: number): void {
    const { fields, axes } = this;
    const { held, steps } = copy;
    if (copy.changedIn !== delta - 1) steps.fill(0);
    copy.changedIn = delta;
    const others = fields.length > axes && source.flag();
    for (let i = 0; i < fields.length; i++) {
      const changed = i < axes || (others && source.flag());
      const { scale, codec } = fields[i];
      if (scale) {
        steps[i] = changed ? steps[i] + source.int() : 0;
        held[i] = scale.wrap((held[i] as number) + steps[i]);
      } else if (changed) held[i] = codec.readChange(source, held[i]);
    }
  }
}

function unrounded(spec: FieldSpec): FieldSpec {
  if (spec.kind === 'angle' || (spec.kind === 'number' && spec.step && !spec.integer)) return { kind: 'number' };
  if (spec.kind !== 'record') return 'of' in spec ? { ...spec, of: unrounded(spec.of) } : spec;
  return {
    ...spec,
    fields: Object.fromEntries(Object.entries(spec.fields).map(([name, field]) => [name, unrounded(field)])),
  };
}

/** The fields that an owner always sees and the wire rounds, as they are sent unrounded. */
function exactFields(byAudience: ReadonlyMap<string, readonly PartField[]>): PartField[] {
  return [...(byAudience.get('all') ?? []), ...(byAudience.get('owner') ?? [])].flatMap((field) => {
    const spec = unrounded(field.spec);
    return JSON.stringify(spec) === JSON.stringify(field.spec)
      ? []
      : [{ ...field, spec, scale: undefined, codec: codecOf(spec) }];
  });
}

/** The parts of every table that anyone may see. A table's base part comes before its others. */
export function partsOf(schema: Schema): Part[] {
  const parts: Part[] = [];
  schema.tables.forEach((table, tableIndex) => {
    if (table.visibleTo === 'nobody') return;
    const byAudience = new Map<string, PartField[]>([['all', []]]);
    Object.entries(table.fields).forEach(([name, spec], column) => {
      if (spec.visibleTo === 'nobody') return;
      const who = spec.visibleTo === table.visibleTo ? 'all' : (spec.visibleTo ?? 'all');
      const field = { name, column, spec, scale: Scale.of(spec, usualRange(spec, schema.space)), codec: codecOf(spec) };
      byAudience.set(who, [...(byAudience.get(who) ?? []), field]);
    });
    for (const [who, fields] of byAudience) parts.push(new Part(parts.length, tableIndex, who, fields));
    const predictable = schema.controls && Object.values(table.fields).some(({ role }) => role === 'owner');
    const exact = predictable ? exactFields(byAudience) : [];
    if (exact.length) parts.push(new Part(parts.length, tableIndex, 'owner', exact, true));
  });
  return parts;
}
