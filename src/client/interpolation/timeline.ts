import type { Schema } from '../../game/schema/schema.js';
import type { ClientRow, ClientState, ClientTable, DecodedFrame, RowValues } from '../../wire/frames/client-state.js';
import { Blender } from './blend.js';
import { Pace } from './pace.js';

/** Frames older than this are folded into the past, drawn or not. */
const KEEP_MS = 2000;

interface Change {
  /** Absent when the row is gone. */
  readonly values: RowValues | undefined;
  teleport: boolean;
}

/** How far a row went in the tick at `time`. */
interface Move extends Change {
  readonly time: number;
  readonly speed: number;
}

interface Track {
  readonly blender: Blender;
  /** The rows as of `pastTime`. */
  readonly past: Map<ClientRow, RowValues>;
  /** Each row's newest values, and the last move that a tick gave it. */
  readonly newest: Map<ClientRow, { values: RowValues; move: Move | undefined }>;
  readonly pace: Pace;
}

/** The last moments of a view, from which any moment between two frames can be drawn. */
export class Timeline {
  readonly #tracks = new Map<ClientTable, Track>();
  readonly #frames: { time: number; changes: Map<ClientRow, Change> }[] = [];
  #pastTime: number;
  readonly #clientState: ClientState;

  constructor(clientState: ClientState, schema: Schema) {
    this.#clientState = clientState;
    this.#pastTime = clientState.time;
    clientState.tables.forEach((table, index) => {
      const track: Track = {
        blender: new Blender(schema.tables[index]),
        past: new Map(),
        newest: new Map(),
        pace: new Pace(),
      };
      this.#tracks.set(table, track);
      for (const row of table.rows.values()) {
        if (row.place < 0) continue;
        const values = { ...row.values };
        track.past.set(row, values);
        track.newest.set(row, { values, move: undefined });
      }
    });
  }

  record({ changed, removed }: DecodedFrame): void {
    const { time } = this.#clientState;
    const earlier = this.#frames.at(-1)?.time ?? this.#pastTime;
    const changes = new Map<ClientRow, Change>();
    for (const row of changed) {
      if (row.place < 0 || changes.has(row)) continue;
      const track = this.#tracks.get(row.table) as Track;
      const before = track.newest.get(row);
      const values = { ...row.values };
      // What an input changes between two ticks shows at once, and is no part of the row's motion.
      const move = time === earlier ? undefined : { values, time, speed: 0, teleport: false };
      if (move && before) {
        move.speed = track.blender.distance(before.values, values);
        if (before.move?.time === earlier && track.pace.note(before.move.speed, move.speed))
          before.move.teleport = false;
        move.teleport = track.pace.isTeleport(move.speed);
      }
      track.newest.set(row, { values, move: move ?? before?.move });
      changes.set(row, move ?? { values, teleport: true });
    }
    for (const row of removed) {
      this.#tracks.get(row.table)?.newest.delete(row);
      changes.set(row, { values: undefined, teleport: false });
    }
    this.#frames.push({ time, changes });
    this.#advance(time - KEEP_MS);
  }

  #advance(time: number): void {
    const frames = this.#frames;
    while (frames.length && frames[0].time <= time) {
      const { time: reached, changes } = frames.shift() as (typeof frames)[number];
      this.#pastTime = reached;
      for (const [row, { values }] of changes) {
        const { past } = this.#tracks.get(row.table) as Track;
        if (values) past.set(row, values);
        else past.delete(row);
      }
    }
  }

  /** Each table's rows at a moment, which must be no earlier than the last one asked for. It never guesses ahead. */
  at(time: number): { time: number; tables: RowValues[][] } {
    this.#advance(time);
    const next = this.#frames.at(0);
    const share = next ? Math.max(0, (time - this.#pastTime) / (next.time - this.#pastTime || 1)) : 0;
    const tables = Array.from(this.#tracks.values(), ({ past, blender }) =>
      Array.from(past, ([row, values]) => {
        const change = next?.changes.get(row);
        return change?.values && !change.teleport ? blender.blend(values, change.values, share) : values;
      }),
    );
    return { time: next ? Math.max(time, this.#pastTime) : this.#pastTime, tables };
  }
}
