import type { Clock } from '../../base/clock.js';
import { Rope, withRope } from '../../base/rope.js';
import { drain } from '../../game/tables/bag.js';
import { type Effect, isMail } from '../engine/effect.js';
import type { Simulation } from '../engine/simulation.js';
import type { PlayerName, Step } from '../engine/step.js';
import { answersInTicks, newcomersIn } from '../engine/step.js';
import { isPatch } from './patches.js';
import { namesOf } from './player-names.js';
import type { Ending, JournalRecord, JournalWrite } from './records.js';
import { encodeSnapshot, SnapshotMaker } from './snapshot-maker.js';
import { StepBuffer } from './step-buffer.js';

/** How long a ticking world's steps wait to be written. The rest of the 250 ms promised is for the commit. */
const BATCH_MS = 120;

/** A host's time is cut into periods, and the steps of all its worlds in one period leave together at its end. */
export const endOfPeriod = (time: number): number => (Math.floor(time / BATCH_MS) + 1) * BATCH_MS;

const SNAPSHOT_MS = 10_000;
/** A world that does not tick is snapshotted no sooner than this many steps after the last time. */
const SNAPSHOT_STEPS = 100;
const RETRY_MS = 1000;
const MAX_IN_FLIGHT = 256;
/** Effects that wait for a failing store. Past this, the oldest are dropped or, if there is mail among them, the world waits. */
const MAX_UNSTORED_EFFECTS = 100_000;

export interface Written extends Omit<JournalWrite, 'world' | 'epoch'> {
  /** When its first step ran, by the host's clock. */
  readonly unwrittenSince?: number;
}

/** How a snapshot stands to the records before it. */
interface Restart {
  readonly follows: boolean;
  readonly rewoundTo?: number;
  readonly beforeStart?: boolean;
}

/** A world's journal as its host writes it, and the things that wait for a commit. */
export class JournalWriter {
  /** False from a failed write until a snapshot commits. */
  durable = true;
  private readonly entries: StepBuffer;
  private effects: Effect[] = [];
  /** Whether mail was among the effects since the store last had them all. */
  private hasMail = false;
  /** Who has joined or been renamed in `entries`. */
  private named: PlayerName[] = [];
  /** The newest snapshot and the records since, in a world with resources: only running these can rebuild one. */
  private recent: JournalRecord[] = [];
  private unwrittenSince: number | undefined;
  private urgent = false;
  /** When set, the next record is a snapshot, written once no other is in flight. */
  private restart: Restart | undefined;
  private snapshotDue: number;
  private stepsSinceSnapshot = 0;
  private ending: Ending | undefined;
  private cancelRetry: (() => void) | undefined;
  private onQuiet: (() => void) | undefined;
  private readonly snapshots: SnapshotMaker;
  private readonly inFlight: Written[] = [];
  private waiting: { seq: number; patient: boolean; action: (stored: boolean) => void }[] = [];

  constructor(
    private readonly simulation: Simulation,
    private readonly clock: Clock,
    /** Absent for a world that is not kept. */
    private write: ((written: Written) => void) | undefined,
    private nextSeq: number,
    /** Runs something as a batch of the world's own, which ends in `flush`. */
    private readonly resume: (action?: () => void) => void,
    /** Called when a resource's `save` throws, and the journal goes on without that snapshot. */
    private readonly onUnsaved: (error: unknown) => void,
  ) {
    this.entries = new StepBuffer(simulation.data.game.schema);
    this.snapshots = new SnapshotMaker(simulation, clock, resume);
    // Worlds that start together would otherwise all be snapshotted in the same tick, ever after.
    this.snapshotDue = simulation.data.time + this.snapshotMs * (0.5 + simulation.data.origin.seed[0] / 512);
  }

  private get snapshotMs(): number {
    return this.simulation.data.game.rules.durability?.snapshotMs ?? SNAPSHOT_MS;
  }

  private get keepsSteps(): boolean {
    return this.simulation.data.game.rules.durability?.journal !== false;
  }

  get lastSeq(): number {
    return this.nextSeq - 1;
  }

  /** Whether all that was written has been answered. */
  get isQuiet(): boolean {
    return !this.inFlight.length;
  }

  /** Whether the store has stalled with many records unanswered, or has failed with much mail unsent. The world then waits, so that no more pile up. */
  get isBehind(): boolean {
    return this.inFlight.length > MAX_IN_FLIGHT || (this.hasMail && this.effects.length > MAX_UNSTORED_EFFECTS);
  }

  /** Whether anything hangs on the store's answers. If not, a later snapshot makes up for any record that fails. */
  get needsAnswer(): boolean {
    const carriesMore = ({ effects, rewoundTo }: Written): boolean => effects.length > 0 || rewoundTo !== undefined;
    return !this.durable || !!this.restart || this.waiting.length > 0 || this.inFlight.some(carriesMore);
  }

  /** Writes a snapshot for the next records to start from. `stored` are the records that it follows from. */
  begin(from: Restart, stored: readonly JournalRecord[] = []): void {
    this.restart = from;
    this.recent = this.simulation.data.resources.size && from.follows ? [...stored] : [];
    this.takeEffects();
    this.flush();
  }

  /** Whether the journal leads, step by step, to the world as it is. */
  private get isWhole(): boolean {
    return !!this.write && this.keepsSteps && !this.restart;
  }

  /** Notes a step that has run or, with `threw`, the one that ends its world. */
  note(step: Step, threw = false): void {
    const { data } = this.simulation;
    if (this.isWhole) {
      this.entries.add(step);
      const renamed = step.kind === 'rename' && data.roster.players.get(step.player);
      if (renamed) this.named.push(...namesOf([renamed]));
      if (step.kind === 'join' || step.kind === 'arrive')
        this.named.push(...namesOf(newcomersIn(step).map(({ person }) => person)));
      if (!threw && (step.kind === 'tick' || !data.game.schema.tickMs)) this.entries.add(data.hash);
    }
    if (this.write) {
      this.unwrittenSince ??= this.clock.now();
      this.stepsSinceSnapshot++;
    }
    this.takeEffects();
  }

  /** The next record as it would be if it ended here, with these further steps. */
  nextRecord(...steps: Step[]): JournalRecord | undefined {
    const { bundle } = this.simulation.data.game;
    if (!this.isWhole) return undefined;
    return { seq: this.nextSeq, kind: 'steps', bundle, data: this.entries.encodedWith(steps) };
  }

  /** Whether `replayable` has records. */
  get canReplay(): boolean {
    return this.isWhole && this.recent.length > 0;
  }

  /** Records that lead to a world with resources as it is. */
  replayable(): JournalRecord[] {
    return this.entries.count ? [...this.recent, this.nextRecord() as JournalRecord] : [...this.recent];
  }

  private takeEffects(): void {
    const effects = drain(this.simulation.data.effects);
    if (!this.write || !effects.length) return;
    for (const effect of effects) this.effects.push(effect);
    if (effects.some(isMail)) this.hasMail = this.urgent = true;
    if (!this.durable && !this.hasMail && this.effects.length > MAX_UNSTORED_EFFECTS)
      this.effects.splice(0, this.effects.length - MAX_UNSTORED_EFFECTS);
    this.urgent ||= !this.keepsSteps;
  }

  /** Adds an effect that no rule made to the next record. */
  add(effect: Effect): void {
    this.simulation.data.effects.push(effect);
    if (this.write) this.unwrittenSince ??= this.clock.now();
    this.takeEffects();
  }

  /** Makes the next record the world's last. */
  end(ending: Ending): void {
    this.ending = ending;
    this.unwrittenSince ??= this.clock.now();
    this.urgent = true;
  }

  /**
   * Runs `action` once all steps so far are committed. If the store fails, a `patient` action waits until it works
   * again, and any other runs with `false`.
   */
  afterCommit(action: (stored: boolean) => void, patient = false): void {
    const unwritten = this.unwrittenSince !== undefined || this.restart !== undefined;
    if (!this.write || (!unwritten && this.isQuiet) || (!this.durable && !patient)) {
      action(this.durable);
      return;
    }
    this.urgent = true;
    this.waiting.push({ seq: unwritten ? this.nextSeq : this.lastSeq, patient, action });
  }

  /** Like `afterCommit`, but if the store fails it also waits for every answer, so that `takeUnstored` misses nothing. */
  settle(action: (stored: boolean) => void): void {
    this.afterCommit((stored) => {
      if (stored || this.isQuiet) action(stored);
      else this.onQuiet = () => this.settle(action);
    });
  }

  /** Writes all that is unwritten, even to a store that has just failed. With `checkpoint`, no step is left to replay. */
  writeAll(checkpoint: boolean): void {
    this.stopRetrying();
    this.urgent = true;
    this.flush(true);
    if (checkpoint && this.stepsSinceSnapshot && !this.restart) this.writeSnapshot({ follows: true });
  }

  /** Writes what is due. Unless it is `hurried`, a large world whose store has failed takes its time over a snapshot. */
  flush(hurried = false): void {
    if (!this.write) return;
    const { snapshots } = this;
    if (this.restart && !(this.ending && this.durable)) {
      if (this.cancelRetry || !this.isQuiet) return;
      if (this.durable || hurried || this.ending || snapshots.prepare()) this.writeSnapshot(this.restart);
      return;
    }
    const { unwrittenSince } = this;
    if (unwrittenSince === undefined && (!snapshots.isReady || this.ending)) return;
    const { time, game } = this.simulation.data;
    const { tickMs } = game.schema;
    const isTime = time >= this.snapshotDue && (!!tickMs || this.stepsSinceSnapshot >= SNAPSHOT_STEPS);
    const snapshotDue = snapshots.isReady || (isTime && snapshots.prepare());
    if (unwrittenSince !== undefined) {
      const late = this.keepsSteps && this.clock.now() + (tickMs ?? 0) >= endOfPeriod(unwrittenSince);
      if (!(this.urgent || !tickMs || late || snapshotDue)) return;
      if (this.keepsSteps || this.ending) this.writeSteps();
    }
    if (this.ending) return;
    if (!this.keepsSteps) this.begin({ follows: false });
    else if (snapshotDue) this.writeSnapshot({ follows: true });
  }

  /** The world as a record, outside the journal. */
  snapshot(): JournalRecord {
    const data = encodeSnapshot(this.simulation, this.snapshots.isLarge);
    return { seq: this.lastSeq, kind: 'snapshot', bundle: this.simulation.data.game.bundle, data };
  }

  /** Hands over the scores and saves that could not be stored. */
  takeUnstored(): Effect[] {
    return this.effects.splice(0);
  }

  private writeSteps(): void {
    const { schema } = this.simulation.data.game;
    const data = this.entries.take();
    const isRoutine = !this.urgent && !this.effects.length && answersInTicks(schema.tickMs);
    this.snapshots.count(data);
    this.send('steps', data, drain(this.named), isRoutine);
  }

  private writeSnapshot({ follows, rewoundTo, beforeStart }: Restart): void {
    const { time, roster } = this.simulation.data;
    if (this.stepsSinceSnapshot) this.snapshotDue = time + this.snapshotMs;
    let made: ReturnType<SnapshotMaker['take']>;
    try {
      made = this.snapshots.take(beforeStart);
    } catch (error) {
      this.snapshots.reset();
      if (!follows || !this.recent.length) throw error;
      this.restart = undefined;
      this.onUnsaved(error);
      return;
    }
    this.stepsSinceSnapshot = 0;
    this.recent = made.isPatch ? this.recent.filter((record, i) => !i || isPatch(record)) : [];
    const whole = follows ? 'checkpoint' : 'snapshot';
    this.send(made.isPatch ? 'steps' : whole, made.data, namesOf(roster.players.values()), false, rewoundTo);
  }

  private send(
    kind: JournalRecord['kind'],
    data: Uint8Array | Rope,
    names: readonly PlayerName[],
    isRoutine: boolean,
    rewoundTo?: number,
  ): void {
    const seq = this.nextSeq++;
    const { bundle } = this.simulation.data.game;
    const record = data instanceof Rope ? withRope({ seq, kind, bundle }, data) : { seq, kind, bundle, data };
    const { ending, unwrittenSince } = this;
    const written = { record, effects: this.effects.splice(0), names, ending, rewoundTo, isRoutine, unwrittenSince };
    this.unwrittenSince = undefined;
    this.urgent = false;
    this.restart = undefined;
    this.inFlight.push(written);
    if (this.simulation.data.resources.size) this.recent.push(record);
    this.write?.(written);
  }

  /** Takes the store's answer to the oldest write in flight. */
  answered(stored: boolean): void {
    const written = this.inFlight.shift();
    if (!written) return;
    if (stored) this.committed(written);
    else this.failed(written);
    const { onQuiet } = this;
    if (!this.isQuiet) return;
    this.onQuiet = undefined;
    onQuiet?.();
  }

  private committed({ record: { seq, kind } }: Written): void {
    if (kind === 'snapshot' && !this.durable) {
      this.durable = true;
      this.stopRetrying();
    }
    if (this.isQuiet && !this.effects.length) this.hasMail = false;
    while (this.waiting.length && this.waiting[0].seq <= seq) this.waiting.shift()?.action(true);
  }

  /**
   * The store fails every later record too, until a snapshot. The steps are lost, so the journal goes on from a
   * snapshot, which carries the effects that they had.
   */
  private failed(written: Written): void {
    const failed = [written, ...this.inFlight].flatMap(({ effects, record }) =>
      effects.splice(0).map((effect): Effect => ({ failedWith: record.seq, ...effect })),
    );
    this.effects = failed.concat(this.effects);
    this.entries.clear();
    this.named = [];
    this.durable = false;
    this.snapshots.reset();
    this.restart = { follows: false, rewoundTo: written.rewoundTo ?? this.restart?.rewoundTo };
    this.cancelRetry ??= this.clock.after(RETRY_MS, () => {
      this.cancelRetry = undefined;
      this.resume();
    });
    const impatient = this.waiting.filter(({ patient }) => !patient);
    this.waiting = this.waiting.filter(({ patient }) => patient);
    for (const { action } of impatient) action(false);
  }

  private stopRetrying(): void {
    this.cancelRetry?.();
    this.cancelRetry = undefined;
  }

  /** The world has taken its last step here, so no record may follow by itself. */
  dropDrafts(): void {
    this.snapshots.reset();
  }

  close(): void {
    this.stopRetrying();
    this.snapshots.reset();
    this.write = undefined;
  }
}
