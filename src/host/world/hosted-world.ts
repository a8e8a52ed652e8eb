import { stackOf } from '../../base/errors.js';
import type { Payload } from '../../game/schema/values.js';
import type { LoadedGame } from '../../world/engine/loaded-game.js';
import type { Simulation } from '../../world/engine/simulation.js';
import type { Step } from '../../world/engine/step.js';
import { answersInTicks } from '../../world/engine/step.js';
import type { WorldState } from '../../world/engine/world-state.js';
import { JournalWriter, type Written } from '../../world/journal/journal-writer.js';
import { type Ending, isFault, type JournalRecord, type StoredWorld } from '../../world/journal/records.js';
import { FrameBuilder } from '../../world/replication/frame-builder.js';
import { BotSeats, type BotSeatsParent } from '../bots/bot-seats.js';
import { type GameFailure, type Pause, pauseReason } from '../protocol/failures.js';
import {
  NOT_STORED,
  Refused,
  type Requests,
  type Running,
  WORLD_GONE,
  type WorldReport,
} from '../protocol/messages.js';
import { AdapterChannels } from './adapter-channels.js';
import { clockStep, nextTimerAt } from './calendar-sync.js';
import { describeWorld } from './describe.js';
import { FailureReports } from './failure-reports.js';
import { FrameSender, type Outlet } from './frame-sender.js';
import { type InputsParent, PlayerInputs } from './player-inputs.js';
import { type ServiceCaller, ServiceCalls } from './service-calls.js';
import { gameFailed, StepRunner, type StepsParent } from './step-runner.js';
import { postRequests } from './transfer-requests.js';
import { TurnClock, wakeFor } from './turn-clock.js';

const NO_DISK = 'The world is paused, because the server cannot write to its disk';

/** What a world needs of its host. */
export interface WorldHost extends ServiceCaller, Outlet {
  /** The operator's limit. */
  readonly maxRows?: number;
  /** Takes the place of each game's `onError`. */
  readonly endsOnError?: boolean;
  /** 32 bytes that tell nothing of any other seed. */
  newSeed(): Uint8Array;
  write(world: HostedWorld, written: Written): void;
  /** Starts ticking the world. The result stops it. */
  schedule(world: HostedWorld, tickMs: number): () => void;
  /** Runs something for the world as a batch of its own. */
  resume(world: HostedWorld, action: () => void): void;
  forget(world: HostedWorld): void;
  /** Tells the watchdog that a long piece of the world's work has moved on. */
  working?(world: number): void;
  /** Hears of each exception at once, as it was thrown. */
  threw?(rule: string, error: unknown): void;
}

export interface WorldSettings {
  readonly key: number;
  readonly epoch: number;
  readonly nextSeq: number;
  /** Whether the world has a journal. */
  readonly kept: boolean;
  /** The level as it was first stored. */
  readonly level: Uint8Array;
  readonly pause?: Pause;
  readonly awaitsPlayers?: boolean;
}

/** A world only ever moves down this list, and may skip `ending`. A paused one resumes as another, in a new epoch. */
type State =
  | { readonly is: 'live'; readonly pause?: Pause; readonly ending?: undefined }
  /** It takes no more steps, and waits for its last calls to services. */
  | { readonly is: 'ending'; readonly ending: Ending }
  /** It has made its last output here. Without an ending, it goes on elsewhere. */
  | { readonly is: 'closed'; readonly ending: Ending | undefined };

/** A running world: it turns commands into journalled steps, and their results into frames and reports. */
export class HostedWorld implements BotSeatsParent, InputsParent, StepsParent {
  readonly key: number;
  readonly epoch: number;
  readonly game: LoadedGame;
  readonly frameBuilder: FrameBuilder;
  readonly journal: JournalWriter;
  readonly data: WorldState;
  readonly channels = new AdapterChannels(this);
  readonly inputs: PlayerInputs;
  readonly bots: BotSeats;
  readonly frames: FrameSender;
  readonly level: Uint8Array;
  readonly endsOnError: boolean;
  /** False for a world that has taken its host down even in a pause. */
  readonly runsGameCode: boolean;
  /** Such a world takes what its players send, but no time passes in it. */
  awaitsPlayers: boolean;
  private state: State;
  readonly steps: StepRunner;
  private readonly failures: FailureReports;
  private readonly turnClock: TurnClock;
  /** From its first tick on, a ticking world keeps its calendar right in its ticks. */
  private hasTicked = false;
  private readonly calls: ServiceCalls;
  private readonly stopTicking: (() => void) | undefined;

  constructor(
    private readonly simulation: Simulation,
    { key, epoch, nextSeq, kept, level, pause, awaitsPlayers = false }: WorldSettings,
    private readonly host: WorldHost,
  ) {
    this.key = key;
    this.epoch = epoch;
    this.data = simulation.data;
    // A change from a game's own timer or promise would be in no step, and the journal would no longer replay.
    this.data.tables.readOnly = true;
    this.game = this.data.game;
    this.state = { is: 'live', pause };
    this.awaitsPlayers = awaitsPlayers;
    this.endsOnError = host.endsOnError ?? this.game.rules.onError === 'end';
    this.runsGameCode = !pause?.caution;
    simulation.trustsControls = true;
    simulation.maxRows = host.maxRows ?? Infinity;
    const resume = (action: () => void = () => {}): void => host.resume(this, action);
    this.steps = new StepRunner(simulation, this);
    this.failures = new FailureReports(
      host.clock,
      (failures) => host.report({ type: 'failed', world: key, failures }),
      resume,
    );
    this.inputs = new PlayerInputs(this.data, this);
    this.bots = new BotSeats(this.data, this);
    this.frames = new FrameSender(this, host);
    this.level = level;
    this.turnClock = new TurnClock(host.clock, this.data.time, () => resume(() => this.wake()));
    this.journal = new JournalWriter(
      simulation,
      host.clock,
      kept ? (written) => host.write(this, written) : undefined,
      nextSeq,
      resume,
      (error) => this.failed('resources', 'paused', error),
    );
    this.calls = new ServiceCalls(this.data, this.journal, host, (result) => {
      const deliver = (): void => void this.run(this.pause ? { ...result, skipsRule: true } : result);
      resume(() => (this.waitsForDisk ? this.journal.afterCommit(deliver, true) : deliver()));
    });
    this.frameBuilder = new FrameBuilder(simulation, epoch, this);
    const { tickMs } = this.game.schema;
    this.stopTicking = tickMs ? host.schedule(this, tickMs) : undefined;
  }

  get isLive(): boolean {
    return this.state.is === 'live';
  }

  get ending(): Ending | undefined {
    return this.state.ending;
  }

  get pause(): Pause | undefined {
    return this.state.is === 'live' ? this.state.pause : undefined;
  }

  get isClosed(): boolean {
    return this.state.is === 'closed';
  }

  get savesNothing(): boolean {
    return !!this.pause?.isRevived;
  }

  private get waitsForDisk(): boolean {
    return !this.game.schema.tickMs && !this.journal.durable;
  }

  /** Whether the world takes nothing from its players. */
  get isWaiting(): boolean {
    return !!this.pause || this.waitsForDisk;
  }

  private get standsStill(): boolean {
    return this.isWaiting || this.awaitsPlayers;
  }

  get takesSteps(): boolean {
    return this.isLive && !this.standsStill && !this.journal.isBehind;
  }

  get hasOpenCalls(): boolean {
    return this.calls.arePending;
  }

  get now(): number {
    return this.game.schema.tickMs ? this.data.time : this.turnClock.now;
  }

  get options(): Payload {
    return this.data.origin.options;
  }

  newSeed(): Uint8Array {
    return this.host.newSeed();
  }

  working(): void {
    this.host.working?.(this.key);
  }

  /** The answer to a request to start the world, once its first records are stored or have failed. */
  started(stored: boolean): Running | Refused {
    if (this.ending?.cause === 'error') return new Refused({ cause: 'error', message: this.ending.reason });
    if (stored && this.ending) return new Refused({ cause: 'finished', message: this.ending.reason });
    if (stored) return this.describe([]);
    this.calls.stop();
    this.end({ cause: 'killed', reason: NOT_STORED.message });
    return new Refused(NOT_STORED);
  }

  describe(warnings: readonly string[]): Running {
    return describeWorld(this.data, warnings, this);
  }

  /** Without ticks, nobody is shown anything that a crash could still undo. */
  report(report: WorldReport): void {
    if (this.game.schema.tickMs) this.host.report(report);
    else this.journal.afterCommit(() => this.host.report(report), true);
  }

  /** Applies a step, and returns the reason if it was turned down. */
  run(step: Step): string | undefined {
    if (step.kind !== 'wait' && step.kind !== 'clock') this.catchUp();
    if (!this.isLive) return WORLD_GONE.message;
    if ('player' in step && !this.data.roster.players.has(step.player)) return 'The player has left';
    const { pause } = this;
    if (pause && step.kind !== 'leave' && !step.skipsRule) return pauseReason(pause);
    this.frames.isDue = true;
    try {
      const skipsLeave = !this.runsGameCode && step.kind === 'leave';
      const rejection = this.steps.run(skipsLeave ? { ...step, skipsLeave: [step.player] } : step);
      if (this.data.newTransfers.length) postRequests(this);
      if (this.data.ended !== undefined) this.end({ cause: 'finished', reason: this.data.ended });
      return rejection;
    } catch (error) {
      this.fail(error);
      return WORLD_GONE.message;
    }
  }

  /** Brings the calendar, and the time of a world without ticks, up to the clock, firing the timers on the way. */
  catchUp(): void {
    const { data } = this;
    if (this.hasTicked || this.isWaiting) return;
    const until = this.game.schema.tickMs || this.awaitsPlayers ? data.time : this.turnClock.now;
    if (until > data.time) this.run({ kind: 'wait', until });
    this.setCalendar(until);
  }

  /** `time` is what the world's time is about to be. */
  private setCalendar(time: number): void {
    const step = clockStep(this.data, this.host.clock, time);
    if (step && this.isLive && !this.pause) this.run(step);
  }

  stopAwaitingPlayers(): void {
    if (this.awaitsPlayers) this.turnClock.resumeAt(this.data.time);
    this.awaitsPlayers = false;
  }

  private wake(): void {
    this.catchUp();
    this.bots.think();
  }

  tick(): void {
    if (this.journal.isBehind || this.pause || this.awaitsPlayers) return;
    this.hasTicked = true;
    this.setCalendar(this.data.time + (this.game.schema.tickMs as number));
    this.run({ kind: 'tick', controls: this.inputs.takeControls() });
    if (this.isLive) this.frames.send(true);
    this.bots.think();
  }

  input(player: number, name: string, payload: Payload): string | undefined {
    return this.waitsForDisk || this.journal.isBehind ? NO_DISK : this.run({ kind: 'input', player, name, payload });
  }

  control(player: number, payload: Payload): void {
    this.inputs.controls.replace(player, { id: undefined, payload });
  }

  receive(player: number, message: Uint8Array, retried = false): void {
    this.inputs.receive(player, message, retried);
    this.frames.isDue = true;
  }

  /** Whether controls that come now show nothing before the next tick, so that a batch of them needs no finishing. */
  get buffersControls(): boolean {
    return answersInTicks(this.game.schema.tickMs) && this.isLive && !this.standsStill;
  }

  /** `done` runs once the player has been sent all that was theirs. */
  leave(player: number, done: (stored: boolean) => void): void {
    this.run({ kind: 'leave', player });
    this.frames.isDue = true;
    if (this.isClosed || this.waitsForDisk) this.journal.afterCommit(done);
    else this.frames.afterNext(() => this.journal.afterCommit(done));
  }

  /** Ends the world at the server's word. After a fault its players stay, so that it can be brought back with them. */
  stop(ending: Ending): void {
    if (isFault(ending.cause)) this.calls.stop();
    else for (const player of [...this.data.roster.players.keys()]) this.run({ kind: 'leave', player });
    this.end(ending);
  }

  /** Nothing more of the world is stored or shown. */
  discard(): void {
    this.close();
    this.dispose();
  }

  stored(ok: boolean): void {
    const hasWaited = this.waitsForDisk;
    this.journal.answered(ok);
    if (hasWaited && !this.waitsForDisk) this.turnClock.resumeAt(this.data.time);
  }

  /** Takes an exception of the game's, after which the world is still in a good state. */
  failed(rule: string, usual: GameFailure['outcome'], error: unknown, step?: Step): void {
    const outcome = this.endsOnError && rule !== 'upgradeSaved' ? 'ended' : usual;
    this.host.threw?.(rule, error);
    this.failures.add(rule, outcome, error, () => (step ? this.journal.nextRecord(step) : this.journal.nextRecord()));
    if (outcome === 'ended' && !this.isPastFailing) {
      this.state = { is: 'ending', ending: { cause: 'error', reason: gameFailed(error), detail: stackOf(error) } };
      this.calls.stop();
    } else if (outcome === 'paused' && this.isLive && !this.pause) {
      const pause: Pause = { ending: { cause: 'error', reason: gameFailed(error) } };
      this.state = { is: 'live', pause };
      this.report({ type: 'paused', world: this.key, pause });
    }
  }

  viewFailed(rule: string, error: unknown): void {
    this.failed(rule, 'skipped', error);
  }

  /** Ends the world on an exception that may have left it half changed. */
  fail(error: unknown): void {
    if (!this.isPastFailing) this.failed('server', 'ended', error);
  }

  private get isPastFailing(): boolean {
    return this.ending?.cause === 'error' || this.isClosed;
  }

  /** The end is stored only when the world's last calls have been made, so that a crash makes them again. */
  private end(ending: Ending): void {
    if (!this.isLive) return;
    this.state = { is: 'ending', ending };
    if (this.calls.arePending) this.frames.closeSeats();
  }

  /** Runs after each batch in which something happened to the world. */
  finishBatch(): void {
    const { tickMs = Infinity } = this.game.schema;
    if (tickMs === Infinity && this.data.timers.nextDate < Infinity && this.isLive) this.catchCalendarUp();
    if (this.data.ended !== undefined) this.end({ cause: 'finished', reason: this.data.ended });
    this.bots.settle();
    const ticksSoon = answersInTicks(tickMs) && !this.standsStill;
    const answersAtOnce = this.frames.isDue && !ticksSoon && !this.waitsForDisk;
    const hasLastFrame = this.state.is === 'ending' && !isFault(this.state.ending.cause);
    if (hasLastFrame || (this.isLive && answersAtOnce)) this.frames.send(false);
    if (this.runsGameCode || !this.isLive) this.calls.startNew();
    if (this.state.is === 'ending' && !this.calls.arePending) this.finish(this.state.ending);
    const sleeps = !this.isLive || this.standsStill;
    if (tickMs === Infinity)
      this.turnClock.wakeAt(
        sleeps ? Infinity : Math.min(wakeFor(this.data.time, nextTimerAt(this.data)), this.bots.nextDue),
      );
    this.journal.flush();
  }

  /** The alarm goes by the world's time, so it would be late for the calendar after that has stood still. */
  private catchCalendarUp(): void {
    if (!this.standsStill && clockStep(this.data, this.host.clock, this.now)) this.catchUp();
  }

  /** Shows the viewers what has happened since the last frame, with no wait for a tick. */
  showNow(): void {
    if (this.isLive) this.frames.send(false);
  }

  private finish(ending: Ending): void {
    this.close();
    this.journal.end(ending);
    // After a fault no more of the game's code runs.
    if (!isFault(ending.cause)) this.channels.closeAll(ending.reason);
    this.frames.stopWaiting();
    const done = (stored: boolean): void => {
      this.host.report({
        type: 'ended',
        world: this.key,
        ending,
        unstored: stored ? undefined : this.journal.takeUnstored(),
      });
      this.dispose();
    };
    if (!this.game.schema.tickMs && ending.cause === 'finished') this.journal.afterCommit(done, true);
    else this.journal.settle(done);
  }

  copy(): StoredWorld {
    const { level, journal } = this;
    try {
      return { level, records: [journal.snapshot()] };
    } catch (error) {
      // A resource's `save` has thrown.
      if (journal.canReplay) return { level, records: journal.replayable() };
      throw error;
    }
  }

  /** Stops the world with all of it written, and hands over its state. */
  release({ checkpoint = false, early }: Requests['release'][0], done: (released: StoredWorld) => void): void {
    this.catchUp();
    if (this.isLive) this.frames.send(false);
    if (!this.isLive) throw new Refused(WORLD_GONE);
    this.journal.writeAll(checkpoint);
    const copy = this.copy();
    this.close();
    const handOver = (stored: boolean): void => {
      // The copy was made before its last record was numbered, if that record had to wait for the one before.
      const records = copy.records.with(-1, { ...(copy.records.at(-1) as JournalRecord), seq: this.journal.lastSeq });
      done({ ...copy, records, damaged: !stored, unstored: this.journal.takeUnstored() });
      this.dispose();
    };
    if (early && !this.journal.needsAnswer) handOver(true);
    else this.journal.settle(handOver);
  }

  private close(): void {
    this.state = { is: 'closed', ending: this.ending };
    this.stopTicking?.();
    this.failures.close();
    this.journal.dropDrafts();
    this.turnClock.wakeAt(Infinity);
    this.calls.stop();
  }

  private dispose(): void {
    this.journal.close();
    this.host.forget(this);
    this.simulation.dispose();
  }
}
