import type { RowHome } from '../game/row.js';
import { emptySpan, sameSpan } from '../game/squares.js';
import { BitWriter } from '../wire/bits.js';
import { GameCodec } from '../wire/game-codec.js';
import type { Part } from '../wire/part.js';
import { SPECTATORS, WorldFrameWriter } from '../wire/world-frame.js';
import type { Cell } from './cell.js';
import { CellMap, EVERYWHERE } from './cell-map.js';
import { Sight, type Viewpoint } from './sight.js';
import type { Simulation } from './simulation.js';
import type { EmittedEvent } from './world-data.js';

const MAX_BACKLOG = 1024;

export interface Viewer extends Viewpoint {
  groups: readonly string[];
  cells: Cell[];
  /** Whether a gateway turns this view into frames. */
  watched: boolean;
  /** Whether the viewer's cells must be worked out again. */
  stale: boolean;
  /** Whether a client waits for the whole view. */
  fresh: boolean;
  /** The events heard between a player's join and the moment that their client is attached. */
  backlog: EmittedEvent[] | undefined;
}

const out = new BitWriter(4096);
const piece = new BitWriter(4096);
const frame = new WorldFrameWriter(out);

/** Turns what changed in a world into its next frame. */
export class Replicator {
  readonly sight: Sight;
  private readonly viewers = new Map<number, Viewer>();
  private readonly cells: CellMap;
  private readonly codec: GameCodec;
  private readonly partsOf: ReadonlyMap<RowHome, readonly Part[]>;
  private readonly inputs: { viewer: number; id: number; rejection: string | undefined }[] = [];
  private readonly controls = new Map<number, number>();
  private frames = 0;
  private rosterRevision = -1;

  constructor(
    private readonly simulation: Simulation,
    private readonly epoch: number,
  ) {
    const { data } = simulation;
    this.sight = new Sight(simulation);
    this.cells = new CellMap(this.sight, this.viewers);
    this.codec = GameCodec.of(data.game.schema);
    this.partsOf = new Map(data.tables.tables.map((table, index) => [table, this.sight.parts[index]]));
    for (const player of data.roster.players.keys()) this.viewer(player);
  }

  /** A player's viewer, or the spectators'. It is made when first asked for. */
  viewer(id: number): Viewer {
    let viewer = this.viewers.get(id);
    if (!viewer) {
      viewer = {
        id,
        centre: undefined,
        span: emptySpan(),
        predicts: false,
        groups: [],
        cells: [],
        watched: false,
        stale: true,
        fresh: false,
        backlog: id === SPECTATORS ? undefined : [],
      };
      viewer.span = this.sight.look(viewer);
      this.viewers.set(id, viewer);
    }
    return viewer;
  }

  has(id: number): boolean {
    return this.viewers.has(id);
  }

  dropViewer(id: number): void {
    const viewer = this.viewers.get(id);
    if (!viewer) return;
    this.unwatch(id);
    this.setCells(viewer, []);
    this.viewers.delete(id);
    this.rosterRevision = -1;
  }

  /** Puts the viewer's whole view in the next frame, and its changes in those that follow. */
  watch(id: number): void {
    const viewer = this.viewer(id);
    if (!viewer.watched) for (const cell of viewer.cells) cell.watchers++;
    viewer.watched = true;
    viewer.fresh = true;
  }

  unwatch(id: number): void {
    const viewer = this.viewers.get(id);
    if (!viewer?.watched) return;
    for (const cell of viewer.cells) cell.watchers--;
    viewer.watched = false;
    viewer.stale ||= viewer.predicts;
    viewer.predicts = false;
    viewer.fresh = false;
  }

  sendExact(id: number): void {
    const viewer = this.viewer(id);
    viewer.stale ||= !viewer.predicts;
    viewer.predicts = true;
  }

  acknowledgeInput(viewer: number, id: number, rejection: string | undefined): void {
    this.inputs.push({ viewer, id, rejection });
  }

  acknowledgeControls(viewer: number, id: number): void {
    this.controls.set(viewer, id);
  }

  /** Whether the newest frame changed anything in the viewer's cells. */
  sawChange(viewer: Viewer): boolean {
    return viewer.cells.some((cell) => cell.changedInFrame === this.frames);
  }

  /** Returns the frame, which the next one overwrites, or nothing when no gateway needs it. */
  writeFrame(events: readonly EmittedEvent[]): Uint8Array | undefined {
    const { data } = this.simulation;
    this.frames++;
    const moved = this.followViewers();
    for (const row of data.tables.takeChanged()) this.cells.place(row, this.partsOf.get(row.home) ?? []);
    const views = moved.map((viewer) => ({ viewer, gained: this.refresh(viewer) }));

    // In a world that does not tick, the count of steps would give hidden inputs away.
    frame.begin({ epoch: this.epoch, tick: data.game.schema.tickMs ? data.tick : 0, time: data.time });
    for (const cell of this.cells.news.splice(0)) {
      cell.writeDelta(piece);
      cell.changedInFrame = this.frames;
      const delta = piece.borrow();
      if (cell.watchers) frame.delta(cell.id, delta);
      this.cells.dropIfUnused(cell);
    }
    for (const { viewer, gained } of views) if (viewer.watched) this.writeView(viewer, gained);
    for (const event of events) this.writeEvent(event, this.cellsHearing(event));
    for (const { viewer, id, rejection } of this.inputs.splice(0)) frame.input(viewer, id, rejection);
    for (const [viewer, id] of this.controls) frame.controls(viewer, id);
    this.controls.clear();
    frame.end();

    let watched = false;
    for (const viewer of this.viewers.values()) {
      watched ||= viewer.watched;
      if (!viewer.backlog || !events.length) continue;
      viewer.backlog = [...viewer.backlog, ...events.filter((event) => this.sight.hears(viewer, event))].slice(
        -MAX_BACKLOG,
      );
    }
    const bytes = out.borrow();
    return watched ? bytes : undefined;
  }

  /** Moves each view, marks the rows whose cells this may change, and returns the viewers that need attention. */
  private followViewers(): Viewer[] {
    const { roster, tables } = this.simulation.data;
    const regrouped = roster.revision !== this.rosterRevision;
    this.rosterRevision = roster.revision;
    if (regrouped) {
      for (const table of tables.tables) {
        if (table.layout.hasAudience) for (const row of table.rows.values()) tables.markChanged(row);
      }
    }
    const moved: Viewer[] = [];
    for (const viewer of this.viewers.values()) {
      const span = this.sight.look(viewer);
      const groups = regrouped ? (roster.players.get(viewer.id)?.groups ?? []) : viewer.groups;
      viewer.stale ||= !sameSpan(span, viewer.span) || groups.length !== viewer.groups.length;
      viewer.stale ||= groups.some((group, i) => group !== viewer.groups[i]);
      viewer.span = span;
      viewer.groups = groups;
      for (const row of viewer.stale ? tables.tables.flatMap((table) => table.rowsOf(viewer.id)) : []) {
        this.cells.unsettle(row);
        tables.markChanged(row);
      }
      if (viewer.stale || viewer.fresh) moved.push(viewer);
    }
    return moved;
  }

  /** Works out a viewer's cells, and returns those of which its clients need a full copy. */
  private refresh(viewer: Viewer): Cell[] {
    const regions = [EVERYWHERE, ...(this.sight.regions?.numbers(viewer.span) ?? [])];
    const cells = ['all', ...viewer.groups].flatMap((member) =>
      regions.map((region) => this.cells.cell(member, region)),
    );
    if (viewer.id !== SPECTATORS) cells.push(this.cells.cell(viewer.id, EVERYWHERE));
    const had = new Set(viewer.fresh ? [] : viewer.cells);
    this.setCells(viewer, cells);
    viewer.stale = false;
    return cells.filter((cell) => !had.has(cell));
  }

  private setCells(viewer: Viewer, cells: Cell[]): void {
    const watchers = viewer.watched ? 1 : 0;
    for (const cell of cells) {
      cell.viewers++;
      cell.watchers += watchers;
    }
    for (const cell of viewer.cells) {
      cell.viewers--;
      cell.watchers -= watchers;
      this.cells.dropIfUnused(cell);
    }
    viewer.cells = cells;
  }

  private writeView(viewer: Viewer, gained: readonly Cell[]): void {
    for (const cell of gained) {
      if (cell.copiedInFrame === this.frames) continue;
      cell.copiedInFrame = this.frames;
      cell.writeFull(piece);
      frame.full(cell.id, piece.borrow());
    }
    frame.view(viewer.id, viewer.fresh, viewer.cells);
    viewer.fresh = false;
    for (const event of viewer.backlog ?? []) this.writeEvent(event, [this.cells.cell(viewer.id, EVERYWHERE)]);
    viewer.backlog = undefined;
  }

  private cellsHearing(event: EmittedEvent): Cell[] {
    const { to, at } = event;
    const { regions } = this.sight;
    if (to === 'all') {
      const region = at && regions ? regions.numbers(regions.span(at.x, at.y, 0, 0))[0] : EVERYWHERE;
      const cell = this.cells.find('all', region);
      return cell?.watchers ? [cell] : [];
    }
    return to.flatMap((player) => {
      const viewer = this.viewers.get(player);
      return viewer?.watched && this.sight.hears(viewer, event) ? [this.cells.cell(player, EVERYWHERE)] : [];
    });
  }

  private writeEvent({ name, payload }: EmittedEvent, cells: readonly Cell[]): void {
    if (!cells.length) return;
    this.codec.events.write(piece, name, payload);
    frame.event(cells, piece.borrow());
  }
}
