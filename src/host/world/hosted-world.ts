import type { Clock } from '../../base/clock.js';
import { messageOf, stackOf } from '../../base/errors.js';
import type { Listing } from '../../game/api/world.js';
import type { Payload } from '../../game/schema/values.js';
import { drain } from '../../game/tables/bag.js';
import type { BitWriter } from '../../wire/codecs/bits.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type { LoadedGame } from '../../world/engine/loaded-game.js';
import type { Simulation } from '../../world/engine/simulation.js';
import type { Step } from '../../world/engine/step.js';
import { answersInTicks } from '../../world/engine/step.js';
import type { WorldState } from '../../world/engine/world-state.js';
import { JournalWriter, type Written } from '../../world/journal/journal-writer.js';
import type { Ending, StoredWorld } from '../../world/journal/records.js';
import { FrameBuilder } from '../../world/replication/frame-builder.js';
import { BotSeats, type BotSeatsParent } from '../bots/bot-seats.js';
import {
  NOT_STORED,
  Refused,
  type Requests,
  type Running,
  WORLD_GONE,
  type WorldCommand,
  type WorldReport,
} from '../protocol/messages.js';
import { AdapterChannels } from './adapter-channels.js';
import { describeWorld } from './describe.js';
import { type InputsParent, PlayerInputs } from './player-inputs.js';
import { type ServiceCaller, ServiceCalls } from './service-calls.js';
import { TurnClock, wakeFor } from './turn-clock.js';

const PAUSED = 'The world is paused, because the server cannot write to its disk';

/** What a world needs of its host. */
export interface WorldHost extends ServiceCaller {
  readonly clock: Clock;
  /** The operator's limit. No step knows of it, so a journal replays the same whatever it is. */
  readonly maxRows?: number;
  /** 32 bytes that tell nothing of any other seed. */
  newSeed(): Uint8Array;
  report(report: WorldReport): void;
  frame(world: number, bytes: Uint8Array | BitWriter): void;
  write(world: HostedWorld, written: Written): void;
  /** Starts ticking the world. The result stops it. */
  schedule(world: HostedWorld, tickMs: number): () => void;
  /** Runs something for the world as a batch of its own. */
  resume(world: HostedWorld, action: () => void): void;
  forget(world: HostedWorld): void;
}

export interface WorldSettings {
  readonly key: number;
  readonly epoch: number;
  readonly nextSeq: number;
  /** Whether the world has a journal. */
  readonly kept: boolean;
  /** The level as it was first stored. */
  readonly level: Uint8Array;
}

/** A world only ever moves down this list, and may skip `ending`. */
type State =
  | { readonly is: 'live'; readonly ending?: undefined }
  /** It takes no more steps, and waits for its last calls to services. */
  | { readonly is: 'ending'; readonly ending: Ending }
  /** It has made its last output here. Without an ending, it goes on elsewhere. */
  | { readonly is: 'closed'; readonly ending: Ending | undefined };

/** A running world: it turns commands into journalled steps, and their results into frames and reports. */
export class HostedWorld implements BotSeatsParent, InputsParent {
  readonly key: number;
  readonly epoch: number;
  readonly game: LoadedGame;
  readonly frameBuilder: FrameBuilder;
  readonly journal: JournalWriter;
  readonly data: WorldState;
  private readonly channels = new AdapterChannels(this);
  private readonly inputs: PlayerInputs;
  readonly bots: BotSeats;
  private readonly afterFrame: (() => void)[] = [];
  private state: State = { is: 'live' };
  private needsFrame = true;
  private listing: Listing;
  private readonly level: Uint8Array;
  private readonly turnClock: TurnClock;
  private readonly calls: ServiceCalls;
  private readonly stopTicking: (() => void) | undefined;

  constructor(
    private readonly simulation: Simulation,
    { key, epoch, nextSeq, kept, level }: WorldSettings,
    private readonly host: WorldHost,
  ) {
    this.key = key;
    this.epoch = epoch;
    this.data = simulation.data;
    // A change from a game's own timer or promise would be in no step, and the journal would no longer replay.
    this.data.tables.readOnly = true;
    this.game = this.data.game;
    this.inputs = new PlayerInputs(this.data, this);
    this.bots = new BotSeats(this.data, this);
    this.listing = this.data.listing;
    this.level = level;
    this.turnClock = new TurnClock(host.clock, this.data.time, () => host.resume(this, () => this.wake()));
    this.frameBuilder = new FrameBuilder(simulation, epoch);
    this.journal = new JournalWriter(
      simulation,
      host.clock,
      kept ? (written) => host.write(this, written) : undefined,
      nextSeq,
      () => host.resume(this, () => {}),
    );
    this.calls = new ServiceCalls(this.data, this.journal, host, (result) => {
      const deliver = (): void => void this.run(result);
      host.resume(this, () => (this.isPaused ? this.journal.afterCommit(deliver, true) : deliver()));
    });
    const { tickMs } = this.game.schema;
    this.stopTicking = tickMs ? host.schedule(this, tickMs) : undefined;
  }

  get isLive(): boolean {
    return this.state.is === 'live';
  }

  get ending(): Ending | undefined {
    return this.state.ending;
  }

  private get isPaused(): boolean {
    return !this.game.schema.tickMs && !this.journal.durable;
  }

  get takesSteps(): boolean {
    return this.isLive && !this.isPaused && !this.journal.isBehind;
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
    return describeWorld(this.data, warnings);
  }

  /** Without ticks, nobody is shown anything that a crash could still undo. */
  report(report: WorldReport): void {
    if (this.game.schema.tickMs) this.host.report(report);
    else this.journal.afterCommit(() => this.host.report(report), true);
  }

  /** Applies a step, and returns the reason if it was turned down. */
  run(step: Step): string | undefined {
    if (step.kind !== 'wait') this.catchUp();
    if (!this.isLive) return WORLD_GONE.message;
    if ('player' in step && !this.data.roster.players.has(step.player)) return 'The player has left';
    this.needsFrame = true;
    this.journal.before(step);
    try {
      const rejection = this.simulation.apply(step);
      this.journal.after(step);
      if (this.data.ended !== undefined) this.end({ cause: 'finished', reason: this.data.ended });
      return rejection;
    } catch (error) {
      this.fail(error);
      return WORLD_GONE.message;
    }
  }

  /** Brings the time of a world without ticks up to the clock, firing the timers on the way. */
  catchUp(): void {
    if (this.game.schema.tickMs || this.isPaused) return;
    const until = this.turnClock.now;
    if (until > this.data.time) this.run({ kind: 'wait', until });
  }

  private wake(): void {
    this.catchUp();
    this.bots.think();
  }

  tick(): void {
    if (this.journal.isBehind) return;
    this.run({ kind: 'tick', controls: this.inputs.takeControls() });
    if (this.isLive) this.sendFrame(true);
    this.bots.think();
  }

  input(player: number, name: string, payload: Payload): string | undefined {
    return this.isPaused || this.journal.isBehind ? PAUSED : this.run({ kind: 'input', player, name, payload });
  }

  control(player: number, payload: Payload): void {
    this.inputs.controls.replace(player, { id: undefined, payload });
  }

  receive(player: number, message: Uint8Array, retried = false): void {
    this.inputs.receive(player, message, retried);
    this.needsFrame = true;
  }

  /** `done` runs once the player has been sent all that was theirs. */
  leave(player: number, done: (stored: boolean) => void): void {
    this.run({ kind: 'leave', player });
    this.needsFrame = true;
    if (this.state.is === 'closed' || this.isPaused) this.journal.afterCommit(done);
    else this.afterFrame.push(() => this.journal.afterCommit(done));
  }

  handle(command: WorldCommand): void {
    const { frameBuilder, data } = this;
    const exists = (viewer: number): boolean => viewer === SPECTATORS || frameBuilder.has(viewer);
    if (command.type === 'discard') {
      this.close();
      this.dispose();
    }
    if (this.state.is === 'closed') return;
    this.needsFrame = true;
    switch (command.type) {
      case 'presence':
        if (data.roster.players.get(command.player)?.connected !== !command.connected) break;
        this.inputs.controls.forget(command.player);
        this.run({ kind: 'presence', player: command.player, connected: command.connected });
        break;
      case 'rename': {
        const { player, name, guest } = command;
        const seated = data.roster.players.get(player);
        if (seated && (seated.name !== name || seated.guest !== guest))
          this.run({ kind: 'rename', player, name, guest });
        break;
      }
      case 'watch':
        if (exists(command.viewer)) frameBuilder.watch(command.viewer);
        break;
      case 'unwatch':
        frameBuilder.unwatch(command.viewer);
        this.inputs.controls.forgetUnanswered(command.viewer);
        break;
      case 'open':
        if (exists(command.viewer)) this.channels.open(command.link, frameBuilder.viewer(command.viewer), command.path);
        break;
      case 'data':
        if (!this.isPaused) this.channels.receive(command.link, command.data);
        break;
      case 'close':
        this.afterFrame.push(() => this.channels.close(command.link));
        break;
      case 'retry':
        this.receive(command.player, command.input, true);
        break;
      case 'stop':
        for (const player of [...data.roster.players.keys()]) this.run({ kind: 'leave', player });
        this.end(command.ending);
    }
  }

  stored(ok: boolean): void {
    const wasPaused = this.isPaused;
    this.journal.answered(ok);
    if (wasPaused && !this.isPaused) this.turnClock.resumeAt(this.data.time);
  }

  /** Stops the world on an exception from the game. */
  fail(error: unknown): void {
    const ending: Ending = { cause: 'error', reason: `The game failed: ${messageOf(error)}`, detail: stackOf(error) };
    if (this.ending?.cause === 'error' || this.state.is === 'closed') return;
    this.state = { is: 'ending', ending };
    this.calls.stop();
  }

  /** The end is stored only when the world's last calls have been made, so that a crash makes them again. */
  private end(ending: Ending): void {
    if (!this.isLive) return;
    this.state = { is: 'ending', ending };
    if (!this.calls.arePending) return;
    this.listing = this.data.listing;
    this.report({ type: 'listing', world: this.key, listing: { ...this.listing, open: false } });
  }

  /** Runs after each batch in which something happened to the world. */
  finishBatch(): void {
    const { tickMs = Infinity } = this.game.schema;
    if (this.data.ended !== undefined) this.end({ cause: 'finished', reason: this.data.ended });
    if (this.isLive && this.data.tables.rows > (this.host.maxRows ?? Infinity))
      this.end({ cause: 'error', reason: `Too many rows in one world: the limit is ${this.host.maxRows}` });
    this.bots.settle();
    const answersAtOnce = this.needsFrame && !answersInTicks(tickMs) && !this.isPaused;
    const hasLastFrame = this.state.is === 'ending' && this.state.ending.cause !== 'error';
    if (hasLastFrame || (this.isLive && answersAtOnce)) this.sendFrame(false);
    this.calls.startNew();
    if (this.state.is === 'ending' && !this.calls.arePending) this.finish(this.state.ending);
    const sleeps = !this.isLive || this.isPaused;
    if (tickMs === Infinity)
      this.turnClock.wakeAt(
        sleeps ? Infinity : Math.min(wakeFor(this.data.time, this.data.timers.nextDue), this.bots.nextDue),
      );
    this.journal.flush();
  }

  /** Shows the viewers what has happened since the last frame, with no wait for a tick. */
  showNow(): void {
    if (this.isLive) this.sendFrame(false);
  }

  private sendFrame(ticked: boolean): void {
    const { data, frameBuilder } = this;
    this.needsFrame = false;
    const events = drain(data.events);
    const departures = drain(data.departures);
    const frame = frameBuilder.writeFrame(events);
    if (frame && this.game.schema.tickMs) this.host.frame(this.key, frame);
    else if (frame) {
      const copy = frame.take();
      this.journal.afterCommit(() => this.host.frame(this.key, copy), true);
    }
    this.channels.afterFrame(events, ticked);
    this.bots.observe(events);
    for (const { player, kicked } of departures) {
      this.channels.closeAll(kicked ?? this.ending?.reason, player);
      this.inputs.controls.forget(player);
      frameBuilder.dropViewer(player);
      if (kicked === undefined) continue;
      const report = { type: 'kicked', world: this.key, player, reason: kicked } as const;
      this.journal.afterCommit(() => this.host.report(report), !this.game.schema.tickMs);
    }
    if (this.listing !== data.listing) this.report({ type: 'listing', world: this.key, listing: data.listing });
    this.listing = data.listing;
    for (const action of drain(this.afterFrame)) action();
  }

  private finish(ending: Ending): void {
    this.close();
    this.journal.end(ending);
    // After an exception the state is half changed, so no adapter is shown it.
    if (ending.cause !== 'error') this.channels.closeAll(ending.reason);
    for (const action of this.afterFrame.splice(0)) action();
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
    return { level: this.level, records: [this.journal.snapshot()] };
  }

  /** Stops the world with all of it written, and hands over its state. */
  release({ checkpoint = false, early }: Requests['release'][0], done: (released: StoredWorld) => void): void {
    this.catchUp();
    if (this.isLive) this.sendFrame(false);
    if (!this.isLive) throw new Refused(WORLD_GONE);
    this.journal.writeAll(checkpoint);
    const copy = this.copy();
    this.close();
    const handOver = (stored: boolean): void => {
      // The copy was made before its last record was numbered, if that record had to wait for the one before.
      const records = [{ ...copy.records[0], seq: this.journal.lastSeq }];
      done({ ...copy, records, damaged: !stored, unstored: this.journal.takeUnstored() });
      this.dispose();
    };
    if (early && !this.journal.needsAnswer) handOver(true);
    else this.journal.settle(handOver);
  }

  private close(): void {
    this.state = { is: 'closed', ending: this.ending };
    this.stopTicking?.();
    this.turnClock.wakeAt(Infinity);
    this.calls.stop();
  }

  private dispose(): void {
    this.journal.close();
    this.host.forget(this);
    this.simulation.dispose();
  }
}
