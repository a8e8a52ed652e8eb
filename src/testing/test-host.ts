import { createHash } from 'node:crypto';
import { SteppedClock } from '../base/stepped-clock.js';
import { Feed } from '../gateway/fanout/feed.js';
import type { Pause } from '../host/protocol/failures.js';
import type { WorldReport } from '../host/protocol/messages.js';
import { handleCommand } from '../host/world/commands.js';
import { HostedWorld, type WorldHost } from '../host/world/hosted-world.js';
import type { BitWriter } from '../wire/codecs/bits.js';
import type { Simulation } from '../world/engine/simulation.js';
import type { Effect, Outcome } from '../world/engine/step.js';
import type { Call, WorldState } from '../world/engine/world-state.js';
import type { Written } from '../world/journal/journal-writer.js';
import type { JournalRecord } from '../world/journal/records.js';

/** One of the seeds that follow from a test's own. */
export function seedFrom(seed: number | string, use: number): Uint8Array {
  return new Uint8Array(createHash('sha256').update(`${use} ${seed}`).digest());
}

/** Whoever follows the world from outside. */
export interface WorldObserver {
  /** The world has begun a new epoch, and knows nothing of its clients. */
  attach?(): void;
  beforeTick?(): void;
  report?(report: WorldReport): void;
  store?(effect: Effect): void;
}

/** Hosts one world on a stepped clock, with its store in memory. All that an action causes is done when it returns. */
export class TestHost implements WorldHost {
  readonly clock = new SteppedClock();
  readonly observers = new Set<WorldObserver>();
  readonly records: JournalRecord[] = [];
  readonly calls = new Map<Call, (outcome: Outcome) => void>();
  /** What is to come out of the test's call, and what the world has lived through as a server's would. */
  readonly thrown: unknown[] = [];
  readonly failures: { rule: string; error: unknown }[] = [];
  readonly endsOnError: boolean | undefined;
  world!: HostedWorld;
  simulation!: Simulation;
  feed!: Feed;
  nextTick = 0;
  private epochs = 0;
  private seeds = 0;
  private unanswered = 0;
  private isBusy = false;

  constructor(
    readonly level: Uint8Array,
    private readonly seed: number | string,
    private readonly actsAsServer: boolean,
  ) {
    this.endsOnError = actsAsServer ? undefined : true;
  }

  /** Begins an epoch with this state. Its first action must begin the journal. */
  run(simulation: Simulation, pause?: Pause): void {
    const epoch = this.epochs++;
    const settings = { key: 1, epoch, nextSeq: this.records.length + 1, kept: true, level: this.level, pause };
    const world = new HostedWorld(simulation, settings, this);
    const tell = (type: 'watch' | 'unwatch') => (viewer: number) =>
      handleCommand(world, { type, world: world.key, viewer });
    const { tickMs } = world.game.schema;
    this.world = world;
    this.simulation = simulation;
    this.feed = new Feed({ epoch, tickMs, watch: tell('watch'), unwatch: tell('unwatch') }, this.clock);
    this.calls.clear();
  }

  /** Does something for the test. Clients and the store then have its results, with no wait for a tick. */
  act<Result>(action: (world: HostedWorld) => Result): Result {
    let result: Result | undefined;
    const { world } = this;
    this.resume(world, () => {
      result = action(world);
      world.showNow();
    });
    this.flush();
    return result as Result;
  }

  flush(): void {
    this.resume(this.world, () => this.world.journal.writeAll(false));
  }

  resume(_world: HostedWorld, action: () => void): void {
    if (this.isBusy) throw new Error('A test cannot act on its world from inside stage or a rule');
    this.isBusy = true;
    try {
      action();
    } finally {
      this.finishBatch();
      this.isBusy = false;
    }
    if (this.thrown.length) throw this.thrown.splice(0)[0];
  }

  threw(rule: string, error: unknown): void {
    const isOwn = rule === 'start' || rule === 'server';
    if (this.actsAsServer && !isOwn) this.failures.push({ rule, error });
    else this.thrown.push(error);
  }

  private finishBatch(): void {
    const { world } = this;
    for (let isDone = false; !isDone; ) {
      try {
        world.finishBatch();
      } catch (error) {
        world.fail(error);
      }
      isDone = !this.unanswered;
      for (; this.unanswered; this.unanswered--) world.stored(true);
    }
  }

  schedule(world: HostedWorld, tickMs: number): () => void {
    const began = this.clock.now();
    let ticks = 0;
    let cancel: () => void;
    const tick = (): void => {
      wait();
      this.resume(world, () => {
        for (const observer of this.observers) observer.beforeTick?.();
        world.tick();
      });
    };
    const wait = (): void => {
      this.nextTick = began + ++ticks * tickMs;
      cancel = this.clock.at(this.nextTick, tick);
    };
    wait();
    return () => cancel();
  }

  newSeed(): Uint8Array {
    return seedFrom(this.seed, ++this.seeds);
  }

  call(_data: WorldState, call: Call, _wanted: () => boolean, done: (outcome: Outcome) => void): void {
    this.calls.set(call, done);
  }

  report(report: WorldReport): void {
    // A server would close the client and log this.
    if (report.type === 'note' && report.stack)
      this.threw('text', Object.assign(new Error(report.message), { stack: report.stack }));
    for (const observer of this.observers) observer.report?.(report);
  }

  frame(_world: number, bytes: Uint8Array | BitWriter): void {
    this.feed.receive(bytes instanceof Uint8Array ? bytes : bytes.take());
  }

  write(_world: HostedWorld, { record, effects }: Written): void {
    this.records.push(record);
    this.unanswered++;
    for (const effect of effects) for (const observer of this.observers) observer.store?.(effect);
  }

  forget(): void {
    this.calls.clear();
  }
}
