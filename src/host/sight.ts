import { audienceIn, type Members } from '../game/audience.js';
import type { Player } from '../game/field.js';
import { oldestFirst, pointOf, type RowData } from '../game/row.js';
import type { ViewArea } from '../game/rules.js';
import { GLOBALS, type Point, type TableSchema } from '../game/schema.js';
import { type Span, Squares, spansMeet } from '../game/squares.js';
import type { RowTable } from '../game/table.js';
import type { Payload } from '../game/values.js';
import { GameCodec } from '../wire/game-codec.js';
import type { Part } from '../wire/part.js';
import { SPECTATORS } from '../wire/world-frame.js';
import { type Simulation, synchronous } from './simulation.js';
import type { EmittedEvent } from './world-data.js';

/** Where a player, or the spectators, are looking. */
export interface Viewpoint {
  readonly id: number;
  centre: Point | undefined;
  /** The regions in view. */
  span: Span;
  /** Whether the player predicts, and so is sent their own rows unrounded too. */
  predicts: boolean;
}

/** A row whose position some of its viewers may not know is sent wherever it is, lest its region give it away. */
function isRegional(table: TableSchema): boolean {
  const shaping = Object.values(table.fields).filter(({ role }) => role && role !== 'owner');
  return (
    shaping.length > 0 && shaping.every(({ visibleTo = 'all' }) => visibleTo === 'all' || visibleTo === table.visibleTo)
  );
}

/** Decides who sees what. Frames, text modes, adapters and bots all ask here. */
export class Sight {
  /** Absent when everyone is sent the whole space. */
  readonly regions: Squares | undefined;
  /** The parts of each table. */
  readonly parts: readonly (readonly Part[])[];
  private readonly regional: readonly boolean[];
  /** Views reach this much further, so that a row with a small extent need only be in the region of its centre. */
  private readonly margin: number = 0;

  constructor(private readonly simulation: Simulation) {
    const { schema, rules } = simulation.data.game;
    const { space, tables } = schema;
    const { parts } = GameCodec.of(schema);
    this.parts = tables.map((_, index) => parts.filter((part) => part.table === index));
    this.regional = tables.map(isRegional);
    if (!space || !(rules.view || rules.spectatorView)) return;
    this.regions = new Squares(space, space.region);
    const extents = tables.filter(isRegional).flatMap(({ fields }) => Object.values(fields));
    if (extents.some(({ role }) => role === 'radius' || role === 'width' || role === 'height')) {
      this.margin = space.region / 8;
    }
  }

  /** Asks the rules where a viewer looks, and returns the regions that this covers. */
  look(viewpoint: Viewpoint): Span {
    const { data, world } = this.simulation;
    const { rules, schema } = data.game;
    const spectators = viewpoint.id === SPECTATORS;
    if (!this.regions || !schema.space || !(spectators || data.roster.players.has(viewpoint.id))) return viewpoint.span;
    const ask = (): ViewArea | undefined =>
      spectators ? rules.spectatorView?.(world) : rules.view?.(world, viewpoint.id as Player);
    const { around, width = Infinity, height = Infinity } = synchronous(data.reading(ask)) ?? {};
    if (!(width >= 0 && height >= 0)) throw new RangeError(`A view cannot be ${width} by ${height}`);
    const { space } = schema;
    const { x, y } = around
      ? pointOf(around)
      : (viewpoint.centre ?? { x: space.x + space.width / 2, y: space.y + space.height / 2 });
    viewpoint.centre = { x, y };
    return this.regions.span(x, y, width / 2 + this.margin, height / 2 + this.margin);
  }

  /** The regions that hold a row, or nothing if it is sent wherever it is. */
  spanOf(row: RowData, table: number): Span | undefined {
    if (!this.regional[table]) return undefined;
    const reach = row.radius - this.margin;
    return this.regions?.span(row.x, row.y, Math.max(0, reach + row.halfWidth), Math.max(0, reach + row.halfHeight));
  }

  /** Who may see one part of a row: those who are in both the row's audience and the part's. */
  audienceOf(row: RowData, part: Part): Members {
    const { layout } = row.home;
    const ofRow = audienceIn(layout, row.values, layout.schema.visibleTo);
    const ofPart = audienceIn(layout, row.values, part.visibleTo);
    if (ofPart === 'all') return ofRow;
    if (ofRow === 'all') return ofPart;
    const { roster } = this.simulation.data;
    return roster.playersIn(ofPart).filter((player) => roster.isAmong(player, ofRow));
  }

  isAmong(viewer: number, members: Members): boolean {
    return members === 'all' || (viewer !== SPECTATORS && this.simulation.data.roster.isAmong(viewer, members));
  }

  /** A row is in view if its regions are, if the viewer owns it, or if its audience names the viewer. */
  private seesRow(viewpoint: Viewpoint, row: RowData, base: Part): boolean {
    const members = this.audienceOf(row, base);
    if (!this.isAmong(viewpoint.id, members)) return false;
    const span = this.spanOf(row, base.table);
    if (!span || spansMeet(span, viewpoint.span)) return true;
    return (
      viewpoint.id !== SPECTATORS &&
      (row.owner === viewpoint.id || (members !== 'all' && members.includes(viewpoint.id)))
    );
  }

  hears(viewpoint: Viewpoint, { to, at }: EmittedEvent): boolean {
    if (!this.isAmong(viewpoint.id, to)) return false;
    return !at || !this.regions || spansMeet(this.regions.span(at.x, at.y, 0, 0), viewpoint.span);
  }

  /** At least the rows of a table that are in view, oldest first. On a large map, that is few of them. */
  private candidates({ id, span }: Viewpoint, home: RowTable, table: number): Iterable<RowData> {
    const { space } = this.simulation.data.game.schema;
    const { visibleTo } = home.layout.schema;
    if (!this.regions || !space || !this.regional[table] || visibleTo !== 'all') return home.rows.values();
    // The box is a little too large, so that rounding loses no row on its edge.
    const near = home.around({
      x: space.x + (span.left - 0.01) * space.region,
      y: space.y + (span.top - 0.01) * space.region,
      width: (span.right - span.left + 1.02) * space.region,
      height: (span.bottom - span.top + 1.02) * space.region,
    });
    return [...near.filter((row) => row.owner !== id), ...home.rowsOf(id)].sort(oldestFirst);
  }

  /** A plain copy of all that a viewer sees, with exact numbers. */
  stateFor(viewpoint: Viewpoint): Record<string, unknown> {
    const state: Record<string, unknown> = {};
    this.simulation.data.tables.tables.forEach((home, table) => {
      const { layout } = home;
      const parts = this.parts[table].filter(({ isExact }) => !isExact);
      if (!parts.length) return;
      const columnsOf = parts.map(({ fields }) => fields.map(({ column }) => layout.columns[column]));
      const seen: Payload[] = [];
      for (const row of this.candidates(viewpoint, home, table)) {
        if (!this.seesRow(viewpoint, row, parts[0])) continue;
        const shown = columnsOf.filter((_, i) => i === 0 || this.isAmong(viewpoint.id, this.audienceOf(row, parts[i])));
        seen.push(row.plain(shown.length > 1 ? shown.flat() : shown[0]));
      }
      state[layout.schema.name] = layout.schema.name === GLOBALS ? seen[0] : seen;
    });
    return state;
  }
}
