import { randomBytes } from 'node:crypto';
import type { Clock } from '../base/clock.js';
import type { BitWriter } from '../wire/codecs/bits.js';
import { isOneOff } from '../wire/messages/input.js';
import type { LoadedGame } from '../world/engine/loaded-game.js';
import type { Outcome } from '../world/engine/step.js';
import { answersInTicks } from '../world/engine/step.js';
import type { Call, WorldState } from '../world/engine/world-state.js';
import type { Written } from '../world/journal/journal-writer.js';
import { FrameRoutes } from './frame-routes.js';
import { HostRequests, type RequestsParent } from './host-requests.js';
import { JournalSender } from './journal-sender.js';
import type { HostWrite } from './protocol/appends.js';
import { unpack } from './protocol/batch.js';
import type { Command, CommandBatch, HostLoad, Report, StoredAs, WorldCommand } from './protocol/messages.js';
import { SERVER } from './protocol/start.js';
import { Scheduler } from './scheduler.js';
import { Sender, type SenderLine } from './sender.js';
import { TickMeter } from './tick-meter.js';
import { callService } from './world/async-hooks.js';
import { handleCommand } from './world/commands.js';
import type { HostedWorld } from './world/hosted-world.js';

/** What a host is handed by the process, or the test, that it runs in. Its line leads to the server. */
export interface HostDeps extends SenderLine {
  readonly clock: Clock;
  readonly maxRows?: number;
  readonly keepsDropped?: boolean;
  /** How many socket workers there are, and where they reach this host. */
  readonly workers?: number;
  readonly port?: number;
  /**
   * Sends records to the store, whose answer is for `Host.stored`. `covers` has each sender's number, and then the last
   * of its batches that they cover.
   */
  write(writes: readonly HostWrite[], covers: readonly number[]): void;
  writeAfter?(host: number, count: number): void;
  /** The default export of a game's bundle. */
  importGame(path: string): Promise<unknown>;
  /** Tells the watchdog that code of this world starts a piece of work. 0 stands for no world. */
  working(world: number): void;
}

/** A tick that has all its inputs runs at most this long before it is due. */
const EARLY_TICK_MS = 6;

function tick(world: HostedWorld): void {
  world.tick();
  world.finishBatch();
}

const finishBatch = (world: HostedWorld): void => world.finishBatch();

/** Runs many worlds. Commands come in batches, and all that a batch or a phase produces leaves as one to each place. */
export class Host implements RequestsParent {
  readonly clock: Clock;
  readonly maxRows: number | undefined;
  readonly keepsDropped: boolean | undefined;
  private readonly games = new Map<string, LoadedGame>();
  private readonly worlds = new Map<number, HostedWorld>();
  private readonly routes = new Map<number, FrameRoutes>();
  private active = new Set<HostedWorld>();
  private readonly failed = new Set<HostedWorld>();
  private readonly server: Sender;
  private readonly workers = new Map<number, Sender>();
  private readonly journal: JournalSender;
  private readonly requests: HostRequests;
  private readonly scheduler: Scheduler<HostedWorld>;
  private readonly meter = new TickMeter();
  /** How far the newest records cover each sender's batches. */
  private covers: number[] = [];
  private hasNewRecords = false;
  /** Whether the records that are held back must leave with this batch. */
  private isHurried = false;
  private leasedUntil = Infinity;

  constructor(private readonly deps: HostDeps) {
    this.clock = deps.clock;
    this.maxRows = deps.maxRows;
    this.keepsDropped = deps.keepsDropped;
    this.server = new Sender(SERVER, deps);
    this.requests = new HostRequests(this);
    this.scheduler = new Scheduler(this.clock, (worlds, lateMs) => this.tick(worlds, lateMs));
    this.journal = new JournalSender({
      clock: this.clock,
      wake: () => this.finishBatch(),
      durable: ({ key }, failure) => this.report({ type: 'durable', world: key, failure }),
      stored: (world, isTaken) =>
        this.worlds.get(world.key) === world && this.within(world, () => world.stored(isTaken)),
    });
  }

  private tick(worlds: ReadonlySet<HostedWorld>, lateMs: number): void {
    const beganAt = this.clock.now();
    if (this.deps.isCongested() || beganAt >= this.leasedUntil) return;
    const isAnyBehind = [...this.workers.values()].some(({ line }) => line.isCongested());
    for (const world of worlds) if (!(isAnyBehind && this.routes.get(world.key)?.isCongested)) this.guard(world, tick);
    this.finishBatch();
    this.meter.note(this.clock.now() - beganAt, lateMs);
  }

  receive({ number, isLastCall, commands }: CommandBatch, from = SERVER): void {
    const sender = from === SERVER ? this.server : this.workers.get(from);
    if (!sender) return;
    for (const command of commands) this.handle(command, sender);
    sender.handled = number;
    this.finishBatch();
    // Waking once more for the tick, with cold caches, would cost more than a small world's whole tick.
    if (isLastCall && this.deps.workers === 1) this.scheduler.hurry(EARLY_TICK_MS, answersInTicks);
  }

  /** Takes the store's answer to the oldest write: for each record whether it was taken, or why none was. */
  stored(taken: ArrayLike<boolean | number> | string): void {
    this.journal.answered(taken);
    this.finishBatch();
  }

  addWorker(id: number, line: SenderLine): void {
    // A worker that has taken the place of the only one may be heard of before that one's end is.
    for (const old of this.deps.workers === 1 ? [...this.workers.keys()] : [id]) this.removeWorker(old);
    this.workers.set(id, new Sender(id, line));
  }

  removeWorker(id: number): void {
    const worker = this.workers.get(id);
    if (!worker) return;
    this.workers.delete(id);
    for (const [world, routes] of this.routes)
      for (const viewer of routes.viewersOf(worker)) this.handle({ type: 'unwatch', world, viewer }, worker);
    this.finishBatch();
  }

  /** `busy` is the share of the time since the last such report in which the process had work. */
  reportLoad(busy: number): void {
    if (!this.deps.isCongested()) this.finishBatch({ ...this.meter.take(busy), commits: this.journal.takeLoad() });
  }

  report(report: Report): void {
    this.server.reports.add(report);
  }

  frame(world: number, bytes: Uint8Array | BitWriter): void {
    this.routes.get(world)?.send(bytes);
  }

  write(world: HostedWorld, written: Written): void {
    this.journal.add(world, written);
    this.hasNewRecords = true;
  }

  newSeed(): Uint8Array {
    return randomBytes(32);
  }

  call(data: WorldState, call: Call, wanted: () => boolean, done: (outcome: Outcome) => void): void {
    void callService(data, call, this.clock, wanted).then(done);
  }

  schedule(world: HostedWorld, tickMs: number): () => void {
    return this.scheduler.add(world, tickMs);
  }

  resume(world: HostedWorld, action: () => void): void {
    this.within(world, action);
    this.finishBatch();
  }

  forget(world: HostedWorld): void {
    this.worlds.delete(world.key);
    this.routes.delete(world.key);
    this.active.delete(world);
    // Its next host may write at once, and must come after the records that are held back here.
    this.isHurried = true;
  }

  working(world: number): void {
    this.deps.working(world);
  }

  importGame(path: string): Promise<unknown> {
    return this.deps.importGame(path);
  }

  addGame(bundle: string, load: () => LoadedGame): LoadedGame {
    if (!this.games.has(bundle)) this.games.set(bundle, load());
    return this.game(bundle);
  }

  game(bundle: string): LoadedGame {
    const game = this.games.get(bundle);
    if (game) return game;
    throw new Error(`The bundle ${bundle} is not loaded`);
  }

  world(key: number): HostedWorld | undefined {
    return this.worlds.get(key);
  }

  allWorlds(): HostedWorld[] {
    return [...this.worlds.values()];
  }

  add(world: HostedWorld, storedAs: StoredAs, begin: () => void): void {
    this.worlds.set(world.key, world);
    this.routes.set(world.key, new FrameRoutes(world.key, world.epoch, (this.deps.workers ?? 0) > 1));
    this.journal.open(world, storedAs);
    this.within(world, begin);
  }

  within(world: HostedWorld | undefined, action: (world: HostedWorld) => void): void {
    if (!world) return;
    this.active.add(world);
    this.guard(world, action);
  }

  /** An exception here stops this world alone. */
  private guard(world: HostedWorld, action: (world: HostedWorld) => void): void {
    this.deps.working(world.key);
    try {
      action(world);
    } catch (error) {
      this.fail(world, error);
    }
  }

  private fail(world: HostedWorld, error: unknown): void {
    world.fail(error);
    // The world must be finished again, to report its end.
    if (this.worlds.has(world.key)) this.failed.add(world);
  }

  finishBatch(load?: HostLoad): void {
    // Whatever was asked of these worlds may now be waiting for a record that is held back.
    this.isHurried ||= this.active.size > 0;
    for (const world of this.active) this.guard(world, finishBatch);
    for (const world of [...this.failed]) this.guard(world, finishBatch);
    if (this.active.size) this.active = new Set();
    if (this.failed.size) this.failed.clear();
    this.deps.working(0);
    this.flush(load);
  }

  /** The server's batch leaves last, since it says how much has gone to the others. */
  private flush(load: HostLoad | undefined): void {
    const { server, workers, journal, deps, isHurried } = this;
    const now = this.clock.now();
    const nextTick = this.scheduler.nextDue(answersInTicks);
    for (const worker of workers.values()) if (worker.hasNews) worker.flush(now, nextTick);
    if (this.hasNewRecords) this.covers = [server, ...workers.values()].flatMap(({ id, handled }) => [id, handled]);
    this.hasNewRecords = this.isHurried = false;
    if (journal.size && (isHurried || journal.isDue(nextTick))) deps.write(journal.take(), this.covers);
    if (load || server.reports.hasOthers) {
      const sentToWorkers = new Map(Array.from(workers.values(), ({ id, sent }) => [id, sent]));
      server.flush(now, nextTick, { port: deps.port, sentToWorkers, writes: journal.count, load });
    } else if (server.hasNews) server.flush(now, nextTick);
  }

  private handle(command: Command, sender: Sender): void {
    if (command.type === 'inputs') unpack(command.packed, this.takeInput);
    else if ('asked' in command) this.requests.answer(command);
    else if (command.type === 'lease') this.leasedUntil = this.clock.now() + command.ms;
    else if (command.type === 'writeAfter') this.deps.writeAfter?.(command.host, command.count);
    else this.within(this.worlds.get(command.world), (world) => this.tell(world, command, sender));
  }

  private readonly takeInput = (key: number, player: number, input: Uint8Array): void => {
    const world = this.worlds.get(key);
    if (!world) return;
    if (isOneOff(input) || !world.buffersControls) this.active.add(world);
    this.deps.working(key);
    try {
      world.receive(player, input);
    } catch (error) {
      this.fail(world, error);
    }
  };

  private tell(world: HostedWorld, command: WorldCommand, sender: Sender): void {
    if (command.type === 'watch' || command.type === 'unwatch') {
      const routes = this.routes.get(world.key) as FrameRoutes;
      if ((command.epoch ?? world.epoch) !== world.epoch) return;
      if (command.type === 'watch') routes.watch(sender, command.viewer);
      else if (!routes.unwatch(sender, command.viewer)) return;
    }
    handleCommand(world, command);
  }
}
