import type { Clock } from '../base/clock.js';
import { errorOf, messageOf, stackOf } from '../base/errors.js';
import type { Payload } from '../game/schema/values.js';
import type { Effect } from '../world/engine/effect.js';
import { LoadedGame } from '../world/engine/loaded-game.js';
import { Simulation } from '../world/engine/simulation.js';
import { answersInTicks, isBot } from '../world/engine/step.js';
import type { WorldState } from '../world/engine/world-state.js';
import { WouldDropState } from '../world/journal/dropped-state.js';
import { migratePayload } from '../world/journal/migrate-value.js';
import { namesIn } from '../world/journal/player-names.js';
import { readSaved } from '../world/journal/read-saved.js';
import { decodeSnapshot, decodeStored } from '../world/journal/records.js';
import { recover, upgrade } from '../world/journal/recover.js';
import { ReplayFrames } from '../world/journal/replay-frames.js';
import { LARGE_ENTRIES } from '../world/journal/snapshot-maker.js';
import { entryCount } from '../world/journal/world-lists.js';
import { type ChecksParent, checkSaved, tryStart, tryUpgrade } from './code-checks.js';
import {
  type Refusal,
  Refused,
  type Report,
  type Request,
  type Requests,
  type Running,
  type StoredAs,
  WORLD_GONE,
} from './protocol/messages.js';
import { withPackageBlamed } from './protocol/package-blame.js';
import { admit, loadLevel, withTimeout } from './world/async-hooks.js';
import { HostedWorld, type WorldHost } from './world/hosted-world.js';
import { inspectWorld } from './world/inspect.js';
import { deliver, flush } from './world/mailbox.js';
import {
  dropStale,
  rehearseArrival,
  rehearseJoin,
  rehearseLeave,
  seatGroup,
  seatPlayer,
  takeServerInput,
} from './world/requests.js';
import { changeSaved, lendSaved, mergeSaved, seeAway } from './world/saved-data.js';
import { sleep } from './world/sleep.js';
import { postRequests } from './world/transfer-requests.js';

/** What the requests need of their host. */
export interface RequestsParent extends WorldHost, ChecksParent {
  readonly clock: Clock;
  readonly maxRows: number | undefined;
  report(report: Report): void;
  working(world: number): void;
  /** Loads the game unless it is loaded already. */
  addGame(bundle: string, load: () => LoadedGame): LoadedGame;
  importGame(path: string): Promise<unknown>;
  world(key: number): HostedWorld | undefined;
  allWorlds(): HostedWorld[];
  add(world: HostedWorld, storedAs: StoredAs, begin: () => void): void;
  within(world: HostedWorld, action: () => void): void;
  finishBatch(): void;
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refused) return error.refusal;
  const detail = error instanceof WouldDropState ? undefined : stackOf(error);
  return { cause: 'error', message: messageOf(error), detail };
}

/** The requests that change a world, or that need it between two steps. */
function serveInBatch(world: HostedWorld, request: Request, reply: (value?: unknown) => void): void {
  const onceStored = (value?: unknown): void => flush(world, world.epoch, (refused) => reply(refused ?? value));
  switch (request.type) {
    case 'join':
      return seatPlayer(world, request, reply);
    case 'arrive':
      return seatGroup(world, request, reply);
    case 'leave':
      return world.leave(request.player, reply);
    case 'rehearseJoin':
      return reply(rehearseJoin(world, request));
    case 'rehearseArrival':
      return reply(void rehearseArrival(world, request.group));
    case 'rehearseLeave':
      return reply(rehearseLeave(world, request.account));
    case 'send':
      return takeServerInput(world, request.name, request.payload, reply);
    case 'deliver':
      return deliver(world, request, reply);
    case 'flush':
      return flush(world, request.epoch, reply);
    case 'lendSaved':
      return onceStored(lendSaved(world, request.player, request.stored));
    case 'giveUpSaved':
      seeAway(world, request.player);
      return world.journal.afterCommit(reply);
    case 'changeSaved':
      return onceStored(changeSaved(world, request.account, request.changes));
    case 'dropStale':
      return dropStale(world, request, reply);
    case 'release':
      return world.release(request, reply);
    case 'sleep':
      return sleep(world, request.withinMs, reply);
    default:
      reply(world.copy());
  }
}

/** All of a world's kept seats, for when its journal does not lead to its present state. */
function keptSeatsOf({ game, roster }: WorldState): Effect {
  const people = game.schema.seats.keep ? [...roster.players.values()].filter((seated) => !isBot(seated)) : [];
  return { kind: 'seats', notes: people.map(({ account, note = '', noteData }) => [account, note, noteData]) };
}

/** Answers what the server asks of a host. */
export class HostRequests {
  private readonly playback: ReplayFrames;

  constructor(private readonly host: RequestsParent) {
    this.playback = new ReplayFrames(host.clock, () => host.working(0));
  }

  answer(request: Request): void {
    const { host } = this;
    const reply = (value: unknown): void => {
      if (value instanceof Error) host.report({ type: 'refusal', asked: request.asked, refusal: refusalOf(value) });
      else host.report({ type: 'answer', asked: request.asked, value: value ?? null });
    };
    const refuse = (error: unknown): void => reply(errorOf(error));
    host.working('world' in request ? request.world : 0);
    try {
      this.serve(request, reply)
        ?.then(reply, refuse)
        .then(() => host.finishBatch());
    } catch (error) {
      refuse(error);
    }
  }

  private restore(request: Requests['restore'][0]): Running {
    const { host } = this;
    const { world: key, stored, epoch, nextSeq, kept, goesBack, awaitsPlayers, identity, nextLevel } = request;
    const { records } = stored;
    const written = host.game(records[0].bundle);
    const progress = (): void => host.working(key);
    const { keepsDropped, clock } = host;
    const move = {
      game: host.game(request.bundle),
      level: stored.level,
      nextLevel,
      identity,
      now: clock.date(),
      goesBack,
      keepsDropped,
      progress,
    };
    const recovered = recover(written, stored, progress);
    const { simulation, follows, rewoundTo, warnings } = upgrade(recovered, move);
    const level = (simulation !== recovered.simulation && nextLevel) || stored.level;
    const { effects, game } = simulation.data;
    for (const effect of [...(stored.unstored ?? []), ...effects.splice(0)]) effects.push(effect);
    if (level !== stored.level) effects.push({ kind: 'level', level });
    if (!follows && (game.schema.seats.keep || written.schema.seats.keep)) effects.push(keptSeatsOf(simulation.data));
    const hasOtherCode = simulation !== recovered.simulation || stored.orphaned;
    const pause = hasOtherCode && !request.pause?.isRevived ? undefined : request.pause;
    const world = new HostedWorld(simulation, { key, epoch, nextSeq, kept, level, pause, awaitsPlayers }, host);
    host.add(world, request, () => {
      postRequests(world);
      world.journal.begin({ follows, rewoundTo }, records);
    });
    // The first frame sorts every row into its cell. For a large world, that is a good part of the pause, so it does
    // not wait for the tick. The events do, since no spectator is watching yet.
    if (world.isLive && answersInTicks(game.schema.tickMs) && entryCount(simulation.data) >= LARGE_ENTRIES)
      host.within(world, () => world.frameBuilder.writeFrame([]));
    return world.describe(warnings);
  }

  /** Either calls `reply`, now or later, or returns a promise of the answer. */
  private serve(request: Request, reply: (value?: unknown) => void): Promise<unknown> | undefined {
    const { host } = this;
    switch (request.type) {
      case 'load':
        return withTimeout(host.clock, 'Loading the game', () => host.importGame(request.path)).then(
          (exported) => host.addGame(request.bundle, () => new LoadedGame(exported, request.bundle)).facts,
          (error) => Promise.reject(withPackageBlamed(error)),
        );
      case 'level':
        return loadLevel(host.game(request.bundle), request.options, host.clock);
      case 'levelFor': {
        const game = host.game(request.bundle);
        const { options } = decodeSnapshot(request.record).state;
        return loadLevel(game, migratePayload(game.schema.options, options, 'options'), host.clock);
      }
      case 'start': {
        const { options, identity, teams, epoch = 0 } = request;
        const origin = {
          seed: host.newSeed(),
          options,
          level: decodeStored<Payload>(request.level),
          identity,
          teams,
          now: host.clock.date(),
        };
        const simulation = Simulation.create(host.game(request.bundle), origin);
        const world = new HostedWorld(
          simulation,
          { key: request.world, epoch, nextSeq: 1, kept: request.kept, level: request.level },
          host,
        );
        host.add(world, request, () => {
          world.journal.begin({ follows: false, beforeStart: true });
          world.run({ kind: 'start' });
        });
        world.journal.afterCommit((stored) => reply(world.started(stored)));
        return undefined;
      }
      case 'restore':
        return void reply(this.restore(request));
      case 'worldsWithAtLeast':
        return void reply(
          host.allWorlds().flatMap(({ key, data }) => (entryCount(data) >= request.entries ? key : [])),
        );
      case 'tryUpgrade':
        return void reply(tryUpgrade(host, request));
      case 'tryStart':
        return void reply(tryStart(host, request));
      case 'checkSaved':
        return void reply(checkSaved(host, request));
      case 'readSaved':
        return void reply(readSaved(host.game(request.bundle), request.stored).saved);
      case 'mergeSaved':
        return void reply(mergeSaved(host.game(request.bundle), request.stored, request.changes));
      case 'timeOf':
        return Promise.resolve(decodeSnapshot(request.record).state.time);
      case 'namesIn':
        return Promise.resolve(namesIn(request.records));
      case 'events':
        return Promise.resolve(this.playback.events(host.game(request.stored.records[0].bundle), request));
      case 'outline':
        return Promise.resolve(this.playback.outline(host.game(request.stored.records[0].bundle), request));
      case 'window':
        return Promise.resolve(this.playback.window(host.game(request.stored.records[0].bundle), request));
      default:
        return this.serveWorld(request, reply);
    }
  }

  private serveWorld(
    request: Request & { world: number },
    reply: (value?: unknown) => void,
  ): Promise<unknown> | undefined {
    const { host } = this;
    const world = host.world(request.world);
    if (!world) throw new Refused(WORLD_GONE);
    if (request.type === 'admit') return admit(world.data, request, host.clock);
    if (request.type === 'inspect') return Promise.resolve(inspectWorld(world.data, request.offset, host.clock.date()));
    host.within(world, () => {
      try {
        serveInBatch(world, request, reply);
      } catch (error) {
        reply(error instanceof Refused ? error : new Refused(WORLD_GONE));
        if (!(error instanceof Refused)) throw error;
      }
    });
    return undefined;
  }
}
