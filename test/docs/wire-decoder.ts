// A frame decoder that follows docs/reference/wire-protocol.md, section by section. It must import nothing, and know nothing that
// the page does not say: when the protocol changes, change the page, and then bring this in line with the page.

export class Bits {
  private at = 0;

  constructor(private readonly source: Uint8Array) {}

  bits(count: number): number {
    let value = 0;
    for (const end = this.at + count; this.at < end; this.at++) {
      if (this.at >= this.source.length * 8) throw new Error('Cut short');
      value = value * 2 + ((this.source[this.at >> 3] >> (7 - (this.at % 8))) & 1);
    }
    return value;
  }

  flag = () => this.bits(1) === 1;
  id = () => (this.flag() ? this.bits(53) : this.uint(10));
  float = () => new DataView(this.octets(8).buffer).getFloat64(0);
  text = () => new TextDecoder('utf-8', { ignoreBOM: true }).decode(this.bytes());
  private octets = (length: number) => Uint8Array.from({ length }, () => this.bits(8));

  uint(k = 0): number {
    let z = 0;
    while (!this.flag()) z++;
    return 2 ** (z + k) - 2 ** k + this.bits(z + k);
  }

  int(k = 0): number {
    const u = this.uint(k);
    return u % 2 ? (u + 1) / 2 : 0 - u / 2;
  }

  align(): void {
    if (this.bits((8 - (this.at % 8)) % 8)) throw new Error('Padding is not zero');
  }

  bytes(): Uint8Array {
    const length = this.uint(3);
    this.align();
    return this.octets(length);
  }

  end(): void {
    this.align();
    if (this.at !== this.source.length * 8) throw new Error('Bytes left over');
  }
}

const times = <Item>(length: number, make: () => Item) => Array.from({ length }, make);
const mapFields = (fields, make) =>
  Object.fromEntries(Object.entries(fields).map(([name, spec]) => [name, make(spec, name)]));
const isQuantised = (spec) => spec.kind === 'angle' || (spec.kind === 'number' && spec.step !== undefined);
const wrap = (spec, s) => (spec.kind === 'angle' ? s - spec.steps * Math.floor(s / spec.steps + 0.5) : s);

function stepsToValue(spec, s) {
  if (spec.kind === 'angle') return s * ((2 * Math.PI) / spec.steps);
  const p = 1 / spec.step;
  return Math.min(spec.max ?? Infinity, Math.max(spec.min ?? -Infinity, Number.isInteger(p) ? s / p : s * spec.step));
}

function numberToSteps(spec, v) {
  const p = 1 / spec.step;
  return Math.round(Number.isInteger(p) ? v * p : v / spec.step) + 0;
}

function readSteps(bits: Bits, spec, range = [spec.min, spec.max]) {
  let origin = 0;
  let spread = spec.kind === 'angle' ? spec.steps : 16;
  if (spec.kind === 'number' && !range.includes(undefined)) {
    const [low, high] = range.map((v) => numberToSteps(spec, v));
    if (Math.max(-low, high) < 2 ** 48 && high - low < 2 ** 30) {
      origin = Math.floor((low + high) / 2);
      spread = high - low;
    }
  }
  return wrap(spec, origin + bits.int(spread ? Math.floor(Math.log2(spread)) : 0));
}

const componentsOf = (spec) => ({ vector3: [...'xyz'], quaternion: [...'xyzw'] })[spec.kind];
const asNumber = (spec) => ({ ...spec, kind: 'number' });
const fullOf = (spec) => 2 ** (spec.bits - 1) - 1;

function readCounts(bits: Bits, spec) {
  if (spec.kind === 'vector3') return times(3, () => readSteps(bits, asNumber(spec)));
  const largest = bits.bits(2);
  return times(3, () => bits.bits(spec.bits) - fullOf(spec)).toSpliced(largest, 0, fullOf(spec));
}

function countsToValue(spec, counts) {
  if (spec.kind === 'vector3') {
    const [x, y, z] = counts.map((s) => stepsToValue(asNumber(spec), s));
    return { x, y, z };
  }
  const [x, y, z, w] = counts;
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / length, y: y / length, z: z / length, w: w / length };
}

const readList = (bits: Bits, of) => times(bits.uint(), () => readWhole(bits, of));
export const readRecord = (bits: Bits, fields) => mapFields(fields, (spec) => readWhole(bits, spec));

export function readWhole(bits: Bits, spec) {
  if (isQuantised(spec)) return stepsToValue(spec, readSteps(bits, spec));
  if (componentsOf(spec)) return countsToValue(spec, readCounts(bits, spec));
  return {
    number: bits.float,
    boolean: bits.flag,
    string: bits.text,
    bytes: () => bits.bytes(),
    enum: () => spec.values[bits.bits(Math.ceil(Math.log2(spec.values.length)))],
    player: bits.id,
    ref: bits.id,
    optional: () => (bits.flag() ? readWhole(bits, spec.of) : undefined),
    list: () => readList(bits, spec.of),
    map: () => readChange(bits, spec, new Map()),
    record: () => readRecord(bits, spec.fields),
  }[spec.kind]();
}

export function readChange(bits: Bits, spec, before) {
  if (spec.kind === 'optional' && before !== undefined) {
    return bits.flag() ? readChange(bits, spec.of, before) : undefined;
  }
  if (spec.kind === 'list') {
    const [head, tail] = [bits.uint(), bits.uint()];
    return [...before.slice(0, head), ...readList(bits, spec.of), ...before.slice(before.length - tail)];
  }
  if (spec.kind === 'map') {
    const map = new Map(before);
    for (const key of readList(bits, spec.keys)) map.delete(key);
    for (const key of readList(bits, spec.keys)) map.set(key, readWhole(bits, spec.of));
    return map;
  }
  if (spec.kind === 'vector3')
    return mapFields(before, (value) => (bits.flag() ? readWhole(bits, asNumber(spec)) : value));
  if (spec.kind !== 'record') return readWhole(bits, spec);
  return mapFields(spec.fields, (field, name) => (bits.flag() ? readChange(bits, field, before[name]) : before[name]));
}

function unround(spec) {
  if (isQuantised(spec) && !spec.integer) return { kind: 'number' };
  if (componentsOf(spec))
    return { kind: 'record', fields: Object.fromEntries(componentsOf(spec).map((name) => [name, { kind: 'number' }])) };
  if (spec.of) return { ...spec, of: unround(spec.of) };
  return spec.fields ? { ...spec, fields: mapFields(spec.fields, unround) } : spec;
}

export function partsOf({ tables, controls, space }) {
  const ranges = space ? { x: [space.x, space.x + space.width], y: [space.y, space.y + space.height] } : {};
  return tables.flatMap(({ name: table, fields, visibleTo }) => {
    if (visibleTo === 'nobody') return [];
    const groups = new Map([['all', []]]);
    for (const [name, spec] of Object.entries(fields)) {
      const who = spec.visibleTo === visibleTo ? 'all' : (spec.visibleTo ?? 'all');
      if (who === 'nobody') continue;
      const field = { name, spec, range: ranges[spec.role], axis: spec.role === 'x' || spec.role === 'y' };
      groups.set(who, [...(groups.get(who) ?? []), field]);
    }
    const parts = [...groups].map(([who, group]) => ({
      table,
      kind: who === 'all' ? 'base' : 'audience',
      fields: [...group.filter(({ axis }) => axis), ...group.filter(({ axis }) => !axis)],
    }));
    const altered = [...groups.get('all'), ...(groups.get('owner') ?? [])]
      .filter(({ spec }) => JSON.stringify(unround(spec)) !== JSON.stringify(spec))
      .map(({ name, spec }) => ({ name, spec: unround(spec), axis: false }));
    const isOwned = Object.values(fields).some(({ role }) => role === 'owner');
    return controls && isOwned && altered.length ? [...parts, { table, kind: 'exact', fields: altered }] : parts;
  });
}

function readEntry(bits: Bits, { fields }) {
  const id = bits.id();
  const moving = bits.flag();
  const held = fields.map(({ spec, range, axis }) => {
    if (isQuantised(spec)) return { s: readSteps(bits, spec, range), velocity: moving ? bits.int(axis ? 4 : 0) : 0 };
    if (!componentsOf(spec)) return { value: readWhole(bits, spec) };
    const counts = readCounts(bits, spec);
    return { counts, velocities: counts.map(() => (moving ? bits.int() : 0)) };
  });
  return { id, held, moving };
}

function readVelocity(bits: Bits) {
  const one = () => (bits.flag() ? -1 : 1);
  const kind = bits.bits(2);
  if (kind < 3) return [kind === 1 ? one() : 0, kind === 2 ? one() : 0];
  return bits.flag() ? [one(), one()] : [bits.int(2), bits.int(2)];
}

function changeEntry(bits: Bits, { fields }, { held }, anyOthers: boolean) {
  const others = anyOthers && bits.flag();
  const turn = fields[1]?.axis ? readVelocity(bits) : [];
  fields.forEach(({ spec, axis }, i) => {
    const changed = axis || (others && bits.flag());
    if (isQuantised(spec)) {
      held[i].velocity = changed ? held[i].velocity + (turn[i] ?? bits.int()) : 0;
      held[i].s = wrap(spec, held[i].s + held[i].velocity);
    } else if (componentsOf(spec)) {
      held[i].velocities = held[i].velocities.map((velocity) => (changed ? velocity + bits.int() : 0));
      held[i].counts = held[i].counts.map((s, component) => s + held[i].velocities[component]);
    } else if (changed) held[i].value = readChange(bits, spec, held[i].value);
  });
}

function eachPart(bits: Bits, read: (part: number) => void) {
  for (let part = -1, gap = bits.uint(); gap; gap = bits.uint()) read((part += gap));
  bits.align();
}

export class DocDecoder {
  private readonly parts;
  private cells = [];
  private tick = 0;
  private time = 0;
  private state = {};

  constructor(private readonly schema) {
    this.parts = partsOf(schema);
  }

  frame(message: Uint8Array) {
    const bits = new Bits(message);
    const flags = bits.bits(8);
    const [fresh, clock, view, inputs, controls, hasEvents] = [1, 2, 4, 8, 16, 32].map((bit) => (flags & bit) > 0);
    const epoch = bits.uint();
    this.tick = clock ? bits.uint(8) : this.tick + 1;
    this.time = clock ? bits.float() : this.time + this.schema.tickMs;
    if (fresh) this.cells = [];
    if (view) this.cells = this.cells.filter(bits.flag);
    const gained = view ? bits.uint() : 0;
    const lastInput = inputs ? bits.uint(8) : undefined;
    const rejections = new Map(times(inputs ? bits.uint() : 0, () => [bits.uint(8), bits.text()] as const));
    const lastControls = controls ? bits.uint(8) : undefined;
    const eventCount = hasEvents ? bits.uint() : 0;
    const flagged = this.cells.filter(bits.flag);
    bits.align();
    const destroyed = new Set<string>();
    for (const cell of flagged) this.readDelta(bits, cell, destroyed);
    this.cells.push(...times(gained, () => this.readFull(bits)));
    const events = times(eventCount, () => {
      const [name, fields] = Object.entries(this.schema.events)[bits.uint()];
      const payload = readRecord(bits, fields);
      bits.align();
      return { name, payload };
    });
    bits.end();

    const { tick, time, state: before } = this;
    const { state, exact } = this.rows();
    this.state = state;
    const removed = Object.keys(before).flatMap((table) =>
      before[table]
        .filter(({ id }) => !state[table].some((row) => row.id === id))
        .map(({ id }) => ({ table, id, destroyed: destroyed.has(`${table} ${id}`) })),
    );
    return { fresh, epoch, tick, time, state, exact, removed, events, lastInput, rejections, lastControls };
  }

  private readFull(bits: Bits) {
    const cell = this.parts.map(() => []);
    eachPart(bits, (part) => (cell[part] = times(bits.uint(), () => readEntry(bits, this.parts[part]))));
    return cell;
  }

  private readDelta(bits: Bits, cell, destroyed: Set<string>) {
    const before = cell.flat();
    const changed = new Set();
    const change = (part, entry, anyOthers: boolean) => {
      changeEntry(bits, part, entry, anyOthers);
      changed.add(entry);
    };
    const readListed = (index: number) => {
      const [part, list] = [this.parts[index], cell[index]];
      const n = bits.uint();
      const changes = n ? n - 1 : list.length;
      const anyOthers = changes > 0 && part.fields.some(({ axis }) => !axis) && bits.flag();
      for (let count = changes, slot = -1; count > 0; count--) {
        slot += n ? 1 + bits.uint() : 1;
        change(part, list[slot], anyOthers);
      }
      for (let count = bits.uint(), slot = list.length; count > 0; count--) {
        slot -= 1 + bits.uint(2);
        if (bits.flag()) destroyed.add(`${part.table} ${list[slot].id}`);
        list[slot] = list.at(-1);
        list.pop();
      }
      list.push(...times(bits.uint(), () => readEntry(bits, part)));
    };
    if (bits.flag()) {
      for (const [index, part] of this.parts.entries())
        for (const entry of cell[index]) if (entry.moving) change(part, entry, false);
      bits.align();
    } else eachPart(bits, readListed);
    for (const entry of before) {
      entry.moving = changed.has(entry);
      for (const field of entry.moving ? [] : entry.held) {
        field.velocity = 0;
        field.velocities?.fill(0);
      }
    }
  }

  private rows() {
    const state = {};
    const exact = {};
    this.parts.forEach(({ table, kind, fields }, index) => {
      const entries = new Map(this.cells.flatMap((cell) => cell[index]).map(({ id, held }) => [id, held]));
      if (kind === 'base') state[table] = [...entries.keys()].sort((a, b) => a - b).map((id) => ({ id }));
      const rows = state[table].filter(({ id }) => entries.has(id));
      if (kind === 'exact' && rows.length) exact[table] = rows.map(({ id }) => ({ id }));
      for (const row of kind === 'exact' ? (exact[table] ?? []) : rows) {
        fields.forEach(({ name, spec }, i) => {
          const { s, counts, value } = entries.get(row.id)[i];
          row[name] = isQuantised(spec) ? stepsToValue(spec, s) : counts ? countsToValue(spec, counts) : value;
        });
      }
    });
    return { state, exact };
  }
}
