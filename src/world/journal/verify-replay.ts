import { silently } from '../../base/silently.js';
import { type Payload, sameValue } from '../../game/schema/values.js';
import type { LoadedGame } from '../engine/loaded-game.js';
import type { Simulation } from '../engine/simulation.js';
import type { Step } from '../engine/step.js';
import { isPatch } from './patches.js';
import type { JournalRecord, StoredWorld } from './records.js';
import {
  decodePatched,
  decodeSnapshot,
  decodeSteps,
  decodeStored,
  type JournalEntry,
  type Runtime,
} from './records.js';
import { discardOutput, exercise, runtimeChange } from './recover.js';
import { plainState, restoreSnapshot, viewAsSnapshot } from './snapshot.js';
import { encodeSnapshot } from './snapshot-maker.js';

type Finding =
  | { readonly outcome: 'matched'; readonly state: object }
  | { readonly outcome: 'threw'; readonly error: unknown }
  /** `field` says how two runs side by side differ, if they do. Otherwise all differ from the recording. */
  | { readonly outcome: 'differed'; readonly field: string | undefined };

export type ReplayResult = Finding & {
  readonly firstTick: number;
  readonly tick: number;
  readonly hashes: number;
  /** Whether the game keeps no steps, so that there was nothing to run. */
  readonly snapshotsAlone: boolean;
  /** The ticks after which the recording has lost some play. */
  readonly gaps: readonly number[];
  readonly runtime: Runtime;
};

/** Each instance of a module stays in memory, so a replay makes only this many. */
const MAX_RECOVERIES = 48;
/** A large world makes fewer: as many as read this much, and at least a few. */
const MAX_RECOVERED_BYTES = 2 ** 24;
const MIN_RECOVERIES = 2;
const CLOCK_SHIFT_MS = 987_654_321;

const show = (value: unknown): string =>
  JSON.stringify(value, (_key, item) => (item instanceof Map ? [...item] : item))?.slice(0, 200) ?? 'absent';

/** Names the first thing in which two worlds differ. */
function firstDifference(one: Simulation, other: Simulation): string {
  for (const [index, { layout, rows }] of one.data.tables.tables.entries()) {
    const otherRows = other.data.tables.tables[index].rows;
    const { name } = layout.schema;
    for (const row of rows.values()) {
      const twin = otherRows.get(row.id);
      if (!twin) return `${name}: row ${row.id} is in one run and not in the other`;
      const column = layout.columns.find((candidate) => !sameValue(row.value(candidate), twin.value(candidate)));
      const where = `${name}.${column?.name}${row.id ? ` of row ${row.id}` : ''}`;
      if (column)
        return `${where} is ${show(row.value(column))} in one run and ${show(twin.value(column))} in the other`;
    }
    if (rows.size !== otherRows.size)
      return `${name} has ${rows.size} rows in one run and ${otherRows.size} in the other`;
  }
  const aspects: Record<string, (run: Simulation) => unknown> = {
    'the count of random numbers drawn': ({ data }) => data.random.drawn,
    'the list of events': ({ data }) => data.events,
    'the list of timers': ({ data }) => data.timers.all(),
    'the list of letters, scores and saves': ({ data }) => data.effects,
    'the list of calls': ({ data }) => data.newCalls,
    'the list of players and their groups': ({ data }) => data.roster.players,
    'the listing': ({ data }) => data.listing,
  };
  const [what, of] = Object.entries(aspects).find(([, aspect]) => !sameValue(aspect(one), aspect(other))) ?? [];
  return of
    ? `${what} is ${show(of(one))} in one run and ${show(of(other))} in the other`
    : 'the rules acted in another order';
}

/** Runs something with the wall clocks set far ahead, so that rules which read them give themselves away. */
function atAnotherTime(action: () => void): void {
  const RealDate = Date;
  const { now } = Date;
  const uptime = performance.now;
  Date.now = (): number => now() + CLOCK_SHIFT_MS;
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [Date.now()], kind),
  });
  performance.now = (): number => uptime.call(performance) + CLOCK_SHIFT_MS;
  try {
    action();
  } finally {
    globalThis.Date = RealDate;
    Date.now = now;
    performance.now = uptime;
  }
}

/** Loads a new instance of a bundle's code, which shares no module-level variable with any other. */
export type FreshGame = (bundle: string) => Promise<LoadedGame>;

/**
 * Three runs of one world, side by side. The first goes straight through, as the world did. The second shares its
 * module-level variables, as two worlds of a host do. The third is restored from a snapshot into fresh code now and
 * then, as a recovery does. State that is kept outside the world makes one of them differ.
 */
class Runs {
  private runs: Simulation[] = [];

  constructor(
    private level: Payload,
    private readonly fresh: FreshGame,
  ) {}

  get first(): Simulation {
    return this.runs[0];
  }

  get keepsNoSteps(): boolean {
    return this.first.data.game.rules.durability?.journal === false;
  }

  private restore(game: LoadedGame, records: readonly JournalRecord[]): Simulation {
    return restoreSnapshot(game, decodePatched(records).state, this.level);
  }

  /** Takes a snapshot and its patches. */
  async startFrom(records: readonly JournalRecord[]): Promise<void> {
    const [{ bundle, level }] = records;
    if (level) this.level = decodeStored(level);
    const known = this.runs.map(({ data }) => data.game).filter((game) => game.bundle === bundle);
    const shared = known[0] ?? (await this.fresh(bundle));
    const games = [shared, shared, known[2] ?? (await this.fresh(bundle))];
    const restored = games.map((game) => this.restore(game, records));
    this.dispose();
    this.runs = restored;
  }

  async recoverThird(): Promise<void> {
    const { game, ended } = this.first.data;
    if (ended !== undefined) return;
    this.runs.pop()?.dispose();
    const record = { seq: 0, kind: 'snapshot', bundle: game.bundle, data: encodeSnapshot(this.first) } as const;
    this.runs.push(this.restore(await this.fresh(game.bundle), [record]));
  }

  /** Returns how the runs now differ, if they do. */
  apply(step: Step): string | undefined {
    const [first, second, third] = this.runs;
    first.apply(step);
    silently(() => {
      atAnotherTime(() => second.apply(step));
      third.apply(step);
    });
    const odd = this.runs.find(({ data }) => data.hash !== first.data.hash);
    if (odd) return firstDifference(first, odd);
    for (const { data } of this.runs) discardOutput(data);
    return undefined;
  }

  dispose(): void {
    for (const run of this.runs.splice(0)) run.dispose();
  }
}

function stateOf(simulation: Simulation): object {
  const snapshot = viewAsSnapshot(simulation);
  const { tick, time, players, timers, listing } = snapshot;
  const { globals, tables } = plainState(snapshot);
  return { tick, time, listing, players, timers: [...timers], globals, tables: { ...tables } };
}

/** Runs a recorded world again up to a tick, and checks it against the recorded hashes and against itself. */
export async function replay(
  { level, records }: StoredWorld,
  fresh: FreshGame,
  untilTick = Infinity,
): Promise<ReplayResult> {
  const start = records.find(({ kind }) => kind !== 'steps');
  if (!start) throw new Error('The recording has no snapshot to start from');
  if (
    records.some(
      ({ kind, bundle, seq }, i) =>
        kind !== 'snapshot' && records[i - 1]?.seq === seq - 1 && records[i - 1].bundle !== bundle,
    )
  )
    throw new Error('The recording has steps that other rules wrote');
  const runs = new Runs(decodeStored(level), fresh);
  const largest = records.reduce((most, { data }) => Math.max(most, data.length), 0);
  const recoveries = Math.max(MIN_RECOVERIES, Math.min(MAX_RECOVERIES, MAX_RECOVERED_BYTES / largest));
  const recoverEvery = Math.ceil(records.length / recoveries);
  let { runtime } = decodeSnapshot(start);
  let hashes = 0;
  const gaps = new Set<number>();
  const matched = (): Finding => ({ outcome: 'matched', state: stateOf(runs.first) });
  const differs = (hash: number): Finding | undefined => {
    hashes++;
    return hash === runs.first.data.hash ? undefined : { outcome: 'differed', field: undefined };
  };
  const run = (entry: JournalEntry): Finding | undefined => {
    if (typeof entry === 'number') return differs(entry);
    if (runs.first.data.tick >= untilTick && entry.kind !== 'start') return matched();
    const field = runs.apply(entry);
    return field ? { outcome: 'differed', field } : undefined;
  };
  const follow = async (): Promise<Finding> => {
    let lastSeq = start.seq;
    /** In a game that keeps no steps: the newest snapshot and its patches, and whether the runs have yet to take them. */
    let patched = [start];
    let isBehind = false;
    const catchUp = async (): Promise<void> => {
      if (isBehind) await runs.startFrom(patched);
      isBehind = false;
    };
    for (const record of records.slice(records.indexOf(start) + 1)) {
      const inSequence = record.seq === lastSeq + 1;
      if (!inSequence) gaps.add(runs.first.data.tick);
      if (record.kind === 'steps' && !inSequence) continue;
      if (record.kind === 'steps' && !isPatch(record)) {
        for (const entry of decodeSteps(runs.first.data.game.schema, record.data)) {
          const finding = run(entry);
          if (finding) return finding;
        }
        if (record.seq % recoverEvery === 0) await runs.recoverThird();
      } else {
        const snapshot = decodeSnapshot(record);
        if (snapshot.state.tick > untilTick) return catchUp().then(matched);
        runtime = snapshot.runtime;
        if (isPatch(record) && runs.keepsNoSteps) {
          patched.push(record);
          isBehind = true;
        } else if (record.kind !== 'snapshot' && inSequence) {
          const finding = differs(snapshot.hash);
          if (finding) return finding;
        } else {
          patched = [record];
          isBehind = true;
          await catchUp();
        }
      }
      lastSeq = record.seq;
    }
    await catchUp();
    exercise(runs.first);
    return matched();
  };
  try {
    await runs.startFrom([start]);
    return {
      ...(await follow().catch((error): Finding => ({ outcome: 'threw', error }))),
      firstTick: decodeSnapshot(start).state.tick,
      tick: runs.first.data.tick,
      hashes,
      snapshotsAlone: runs.keepsNoSteps,
      gaps: [...gaps],
      runtime,
    };
  } finally {
    runs.dispose();
  }
}

export function explainDifference(result: ReplayResult & { outcome: 'differed' }): string {
  if (result.field)
    return `The rules are not deterministic. Two runs differ first at tick ${result.tick}: ${result.field}`;
  const cause =
    runtimeChange(result.runtime) ??
    'the rules are not deterministic. Two runs here agree, so look for Date.now, or a module-level variable that worlds share';
  return `The state differs from the recording first at tick ${result.tick}: ${cause}`;
}
