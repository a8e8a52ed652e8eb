import type { Listing } from '../../game/api/world.js';
import { type Pause, pauseReason } from '../../host/protocol/failures.js';
import {
  type Command,
  Refused,
  type Requests,
  type Running,
  WORLD_GONE,
  type WorldReport,
} from '../../host/protocol/messages.js';
import type { Effect } from '../../world/engine/effect.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { WorldIdentity } from '../../world/engine/world-state.js';
import type { Ending } from '../../world/journal/records.js';
import { type HostClient, type HostedWorldListener, HostLost } from '../hosts/host-client.js';
import { WorldHandle, type WorldRoute } from './world-handle.js';

export type WorldRequest =
  | 'admit'
  | 'join'
  | 'leave'
  | 'rehearseJoin'
  | 'rehearseLeave'
  | 'send'
  | 'inspect'
  | 'dropStale'
  | 'arrive'
  | 'rehearseArrival'
  | 'deliver'
  | 'flush'
  | 'lendSaved'
  | 'giveUpSaved'
  | 'changeSaved';

/** What is stored beside a world's journal, and so outlasts a crash and a move to another node. */
export interface Condition {
  readonly pause?: Pause;
  /** For a minute after an upgrade: the bundles that the world goes back to, one at each pause. */
  readonly previous?: readonly string[];
  /** A bundle that the world is not to be upgraded to. */
  readonly unfitFor?: string;
}

/** A world that one of this server's hosts runs, as the lobby and the supervisor see it. */
export class LocalWorldHandle extends WorldHandle implements HostedWorldListener {
  host: HostClient<LocalWorldHandle> | undefined;
  listing: Listing = { phase: '', open: true };
  bots = 0;
  durable = true;
  /** The crashes of hosts that held this world, each soon after the one before. */
  crashes = { count: 0, at: -Infinity };
  /** The bundle that a host is moving the world to. */
  upgradingTo: string | undefined;
  condition: Condition = {};
  /** Whether the world leaves its pause when it is next restored. */
  isResuming = false;
  /** Whether this server has let the world go: to another node, or to sleep. */
  isGivenUp = false;
  isAsleep = false;
  /** Whether it slept before it came here. */
  isWoken = false;
  identity: WorldIdentity | undefined;
  /** For a world that was made as a row: the options that it starts with, if it has not yet. */
  firstOptions: Uint8Array | undefined;
  /** Whether the store has it as lasting. */
  isStoredAsLasting = false;
  /** The level that a reload has made for it. */
  nextLevel: Uint8Array | undefined;
  /** How many requests it has been asked, and how many of them it has answered. */
  readonly requests = { asked: 0, answered: 0 };
  hasRun = false;

  constructor(
    key: number,
    id: number | undefined,
    facts: GameFacts,
    epoch: number,
    /** In a cluster: the fencing number under which this node owns the world. */
    readonly fence: number | undefined,
  ) {
    super(key, id, facts, epoch);
  }

  protected get route(): WorldRoute | undefined {
    return this.host;
  }

  get name(): string {
    return this.id === undefined
      ? `A practice world (${this.facts.schema.id})`
      : `World ${this.id} (${this.facts.schema.id})`;
  }

  get isLasting(): boolean {
    return !!this.facts.schema.lasting && this.id !== undefined;
  }

  /** Whether `games` has other code for this world's game than it runs, or there is another level for it. */
  isOutdatedBy(games: ReadonlyMap<string, GameFacts>): boolean {
    const { facts } = this;
    return (games.get(facts.schema.id) ?? facts).bundle !== facts.bundle || !!this.nextLevel;
  }

  /** Takes up a world that its host has begun to run. `first` goes ahead of the commands that waited. */
  resume(running: Running, facts: GameFacts, first: readonly Command[] = []): void {
    this.hasRun = true;
    this.listing = running.listing;
    this.bots = running.bots;
    this.reopen(running, facts, running.pause && pauseReason(running.pause));
    // The wait may have ended while the world was between hosts.
    if (running.awaitsPlayers && !this.awaitsPlayers) this.tell({ type: 'stopAwaiting' });
    for (const command of first) this.host?.send(command);
    this.proceed();
  }

  override stopAwaitingPlayers(): void {
    if (this.awaitsPlayers) this.tell({ type: 'stopAwaiting' });
    super.stopAwaitingPlayers();
  }

  /** Settles when the world runs, or has ended. */
  settled(): Promise<void> {
    return new Promise((resolve) => (this.running || this.ending ? resolve() : this.waiting.push(resolve)));
  }

  finish(ending: Ending, unstored?: readonly Effect[]): void {
    if (this.ending) return;
    this.ending = ending;
    this.host?.worlds.delete(this.key);
    this.channels.clear();
    this.proceed();
    this.emit('ended', ending, unstored);
  }

  /** Asks again if the host dies, except for `send`, which must not happen twice. */
  ask<Type extends WorldRequest>(type: Type, request: Omit<Requests[Type][0], 'world'>): Promise<Requests[Type][1]> {
    const answer = new Promise<Requests[Type][1]>((resolve, reject) => {
      const attempt = (): void => {
        if (this.ending) reject(new Refused(WORLD_GONE));
        // A dead host refuses at once, so asking it again would never let the event loop turn.
        else if (!this.running || this.host?.death) this.waiting.push(attempt);
        else {
          const asking = (this.host as HostClient<LocalWorldHandle>).ask(type, {
            ...request,
            world: this.key,
          } as Requests[Type][0]);
          asking.then(resolve, (error) => (error instanceof HostLost && type !== 'send' ? attempt() : reject(error)));
        }
      };
      attempt();
    });
    return this.busyWith(answer);
  }

  /** The world does not go to sleep while this is under way, or soon after. */
  busyWith<Result>(work: Promise<Result>): Promise<Result> {
    const count = (): unknown => this.requests.answered++;
    this.requests.asked++;
    work.then(count, count);
    return work;
  }

  /** Ends the world, and settles once its players have had their farewells. */
  stop(ending: Ending): Promise<void> {
    if (this.ending) return Promise.resolve();
    const stop = (): void => this.tell({ type: 'stop', ending });
    stop();
    this.on('resumed', stop);
    return new Promise((resolve) => this.once('ended', () => resolve()));
  }

  protected override get obstacle(): string | undefined {
    if (!this.ending && this.host?.isPaused) return 'The world is paused, because the server cannot reach its database';
    const paused = !this.ending && !this.durable && !this.facts.schema.tickMs;
    return paused ? 'The world is paused, because the server cannot write to its disk' : super.obstacle;
  }

  override reported(report: WorldReport): void {
    switch (report.type) {
      case 'kicked':
        this.emit('kicked', report.player, report.reason);
        break;
      case 'transferred':
        this.emit('transferred', report.player);
        break;
      case 'listing':
        this.listing = report.listing;
        this.emit('listed');
        break;
      case 'durable':
        if (this.durable === (report.failure === undefined)) break;
        this.durable = !this.durable;
        this.emit('durability', report.failure);
        this.emit('changed');
        this.emit('listed');
        break;
      case 'bots':
        this.bots = report.count;
        this.emit('listed');
        break;
      case 'failed':
        this.emit('failed', report.failures);
        break;
      case 'paused':
        this.pause(pauseReason(report.pause));
        this.emit('pausedItself', report.pause);
        this.emit('listed');
        break;
      case 'ended':
        this.finish(report.ending, report.unstored);
        break;
      default:
        super.reported(report);
    }
  }
}
