import { randomBytes } from 'node:crypto';
import type { Clock } from '../base/clock.js';
import { messageOf, stackOf } from '../base/errors.js';
import type { Payload } from '../game/schema/values.js';
import type { BitWriter } from '../wire/codecs/bits.js';
import { LoadedGame } from '../world/engine/loaded-game.js';
import { Simulation } from '../world/engine/simulation.js';
import type { Outcome } from '../world/engine/step.js';
import { answersInTicks } from '../world/engine/step.js';
import type { Call, WorldState } from '../world/engine/world-state.js';
import type { Written } from '../world/journal/journal-writer.js';
import { namesIn } from '../world/journal/player-names.js';
import { readSaved } from '../world/journal/read-saved.js';
import { decodeSnapshot, decodeStored, type JournalWrite } from '../world/journal/records.js';
import { recover, upgrade } from '../world/journal/recover.js';
import { ReplayFrames } from '../world/journal/replay-frames.js';
import { type ChecksParent, checkSaved, tryStart, tryUpgrade } from './code-checks.js';
import { BatchBuilder, unpack } from './protocol/batch.js';
import {
  type Command,
  type CommandBatch,
  type HostLoad,
  type Refusal,
  Refused,
  type Report,
  type ReportBatch,
  type Request,
  type Requests,
  type Running,
  WORLD_GONE,
} from './protocol/messages.js';
import { Scheduler } from './scheduler.js';
import { TickMeter } from './tick-meter.js';
import { admit, callService, loadLevel, withTimeout } from './world/async-hooks.js';
import { handleCommand } from './world/commands.js';
import { HostedWorld, type WorldHost } from './world/hosted-world.js';
import { inspectWorld } from './world/inspect.js';
import { dropStale, rehearseJoin, rehearseLeave, seatPlayer, takeServerInput } from './world/requests.js';

/** What a host is handed by the process, or the test, that it runs in. */
export interface HostDeps {
  readonly clock: Clock;
  readonly maxRows?: number;
  readonly keepsDropped?: boolean;
  send(batch: ReportBatch): void;
  /** Whether the other end has fallen behind. Worlds then skip ticks, so that nothing piles up. */
  isCongested(): boolean;
  /** The default export of a game's bundle. */
  importGame(path: string): Promise<unknown>;
  /** Tells the watchdog that code of this world starts a piece of work. 0 stands for no world. */
  working(world: number): void;
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refused) return error.refusal;
  return { cause: 'error', message: messageOf(error), detail: stackOf(error) };
}

const tick = (world: HostedWorld): void => world.tick();
const finishBatch = (world: HostedWorld): void => world.finishBatch();

/** Runs many worlds. Commands come in batches, and all that a batch or a phase produces leaves as one. */
export class Host implements WorldHost, ChecksParent {
  readonly clock: Clock;
  readonly maxRows: number | undefined;
  readonly keepsDropped: boolean | undefined;
  private readonly games = new Map<string, LoadedGame>();
  private readonly worlds = new Map<number, HostedWorld>();
  private active = new Set<HostedWorld>();
  private readonly failed = new Set<HostedWorld>();
  private readonly reports = new BatchBuilder<Report>((packed) => ({ type: 'frames', packed }));
  private readonly writes: JournalWrite[] = [];
  private readonly scheduler: Scheduler<HostedWorld>;
  private readonly playback: ReplayFrames;
  private readonly meter = new TickMeter();
  private leasedUntil = Infinity;
  private handled = 0;
  private confirmed = 0;

  constructor(private readonly deps: HostDeps) {
    this.clock = deps.clock;
    this.maxRows = deps.maxRows;
    this.keepsDropped = deps.keepsDropped;
    this.playback = new ReplayFrames(this.clock, () => deps.working(0));
    this.scheduler = new Scheduler(this.clock, (worlds, lateMs) => {
      if (deps.isCongested() || this.clock.now() >= this.leasedUntil) return;
      const beganAt = this.clock.now();
      for (const world of worlds) this.within(world, tick);
      this.finishBatch();
      this.meter.note(this.clock.now() - beganAt, lateMs);
    });
  }

  receive({ number, commands }: CommandBatch): void {
    for (const command of commands) this.handle(command);
    this.handled = number;
    this.finishBatch();
  }

  /** `busy` is the share of the time since the last such report in which the process had work. */
  reportLoad(busy: number): void {
    if (!this.deps.isCongested()) this.finishBatch(this.meter.take(busy));
  }

  report(report: Report): void {
    this.reports.add(report);
  }

  frame(world: number, bytes: Uint8Array | BitWriter): void {
    this.reports.pack(world, 0, bytes);
  }

  write(world: HostedWorld, { record, effects, names, ending, rewoundTo, isRoutine }: Written): void {
    this.writes.push({
      world: world.key,
      epoch: world.epoch,
      batch: this.handled,
      record,
      effects,
      names,
      ending,
      rewoundTo,
      isRoutine,
    });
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
    this.active.delete(world);
  }

  working(world: number): void {
    this.deps.working(world);
  }

  private within(world: HostedWorld | undefined, action: (world: HostedWorld) => void): void {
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
      world.fail(error);
      // The world must be finished again, to report its end.
      if (this.worlds.has(world.key)) this.failed.add(world);
    }
  }

  private finishBatch(load?: HostLoad): void {
    for (const world of this.active) this.guard(world, finishBatch);
    for (const world of [...this.failed]) this.guard(world, finishBatch);
    this.active = new Set();
    this.failed.clear();
    this.deps.working(0);
    // With nothing to report, the count of batches handled is still sent now and then, since it bounds the inputs.
    if (!load && this.reports.isEmpty && !this.writes.length && this.handled - this.confirmed < 32) return;
    this.confirmed = this.handled;
    this.deps.send({
      handled: this.handled,
      reports: this.reports.take(),
      writes: this.writes.splice(0),
      sentAt: this.clock.now(),
      nextTick: this.scheduler.nextDue(answersInTicks),
      load,
    });
  }

  private handle(command: Command): void {
    if ('asked' in command) this.answer(command);
    else if (command.type === 'lease') this.leasedUntil = this.clock.now() + command.ms;
    else if (command.type === 'inputs') {
      unpack(command.packed, (key, player, input) =>
        this.within(this.worlds.get(key), (world) => world.receive(player, input)),
      );
    } else if (command.type === 'stored') {
      for (const { world: key, ok } of command.answers) this.within(this.worlds.get(key), (world) => world.stored(ok));
    } else this.within(this.worlds.get(command.world), (world) => handleCommand(world, command));
  }

  private answer(request: Request): void {
    const reply = (value: unknown): void => {
      if (value instanceof Error) this.report({ type: 'refusal', asked: request.asked, refusal: refusalOf(value) });
      else this.report({ type: 'answer', asked: request.asked, value: value ?? null });
    };
    const refuse = (error: unknown): void => reply(error instanceof Error ? error : new Error(messageOf(error)));
    this.deps.working('world' in request ? request.world : 0);
    try {
      this.serve(request, reply)
        ?.then(reply, refuse)
        .then(() => this.finishBatch());
    } catch (error) {
      refuse(error);
    }
  }

  game(bundle: string): LoadedGame {
    const game = this.games.get(bundle);
    if (game) return game;
    throw new Error(`The bundle ${bundle} is not loaded`);
  }

  private add(world: HostedWorld, begin: () => void): void {
    this.worlds.set(world.key, world);
    this.within(world, begin);
  }

  private restore(request: Requests['restore'][0]): Running {
    const { world: key, stored, epoch, nextSeq, kept, goesBack, awaitsPlayers } = request;
    const { level, records } = stored;
    const written = this.game(records[0].bundle);
    const progress = (): void => this.deps.working(key);
    const move = { game: this.game(request.bundle), level, goesBack, keepsDropped: this.keepsDropped, progress };
    const { simulation, follows, rewoundTo, warnings } = upgrade(recover(written, stored, progress), move);
    const { effects, game } = simulation.data;
    for (const effect of [...(stored.unstored ?? []), ...effects.splice(0)]) effects.push(effect);
    const hasOtherCode = game !== written || stored.orphaned;
    const pause = hasOtherCode && !request.pause?.isRevived ? undefined : request.pause;
    const world = new HostedWorld(simulation, { key, epoch, nextSeq, kept, level, pause, awaitsPlayers }, this);
    this.add(world, () => world.journal.begin({ follows, rewoundTo }, records));
    return world.describe(warnings);
  }

  /** Either calls `reply`, now or later, or returns a promise of the answer. */
  private serve(request: Request, reply: (value?: unknown) => void): Promise<unknown> | undefined {
    switch (request.type) {
      case 'load':
        return withTimeout(this.clock, 'Loading the game', () => this.deps.importGame(request.path)).then(
          (exported) => {
            if (!this.games.has(request.bundle))
              this.games.set(request.bundle, new LoadedGame(exported, request.bundle));
            return this.game(request.bundle).facts;
          },
        );
      case 'level':
        return loadLevel(this.game(request.bundle), request.options, this.clock);
      case 'start': {
        const origin = { seed: this.newSeed(), options: request.options, level: decodeStored<Payload>(request.level) };
        const simulation = Simulation.create(this.game(request.bundle), origin);
        const world = new HostedWorld(
          simulation,
          { key: request.world, epoch: 0, nextSeq: 1, kept: request.kept, level: request.level },
          this,
        );
        this.add(world, () => {
          world.journal.begin({ follows: false, beforeStart: true });
          world.run({ kind: 'start' });
        });
        world.journal.afterCommit((stored) => reply(world.started(stored)));
        return undefined;
      }
      case 'restore':
        return void reply(this.restore(request));
      case 'tryUpgrade':
        return void reply(tryUpgrade(this, request));
      case 'tryStart':
        return void reply(tryStart(this, request));
      case 'checkSaved':
        return void reply(checkSaved(this, request));
      case 'readSaved':
        return void reply(readSaved(this.game(request.bundle), request.stored).saved);
      case 'timeOf':
        return Promise.resolve(decodeSnapshot(request.record).state.time);
      case 'namesIn':
        return Promise.resolve(namesIn(request.records));
      case 'events':
        return Promise.resolve(this.playback.events(this.game(request.stored.records[0].bundle), request));
      case 'outline':
        return Promise.resolve(this.playback.outline(this.game(request.stored.records[0].bundle), request));
      case 'window':
        return Promise.resolve(this.playback.window(this.game(request.stored.records[0].bundle), request));
      default:
        return this.serveWorld(request, reply);
    }
  }

  private serveWorld(
    request: Request & { world: number },
    reply: (value?: unknown) => void,
  ): Promise<unknown> | undefined {
    const world = this.worlds.get(request.world);
    if (!world) throw new Refused(WORLD_GONE);
    if (request.type === 'admit') return admit(world.game, world.options, request, this.clock);
    if (request.type === 'inspect') return Promise.resolve(inspectWorld(world.data, request.offset));
    this.within(world, () => {
      try {
        if (request.type === 'join') seatPlayer(world, request, reply);
        else if (request.type === 'leave') world.leave(request.player, reply);
        else if (request.type === 'rehearseJoin') reply(rehearseJoin(world, request));
        else if (request.type === 'rehearseLeave') reply(rehearseLeave(world, request.account));
        else if (request.type === 'send') takeServerInput(world, request.name, request.payload, reply);
        else if (request.type === 'dropStale') dropStale(world, request, reply);
        else if (request.type === 'release') world.release(request, reply);
        else reply(world.copy());
      } catch (error) {
        reply(error instanceof Refused ? error : new Refused(WORLD_GONE));
        if (!(error instanceof Refused)) throw error;
      }
    });
    return undefined;
  }
}
