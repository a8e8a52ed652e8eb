import { EventEmitter } from 'node:events';
import type { Payload } from '../game/values.js';
import type { Listing } from '../game/world.js';
import type { AdapterData, GameFacts } from '../host/loaded-game.js';
import {
  answersInTicks,
  type Command,
  type Ending,
  Refused,
  type Requests,
  type Running,
  WORLD_GONE,
  type WorldCommand,
  type WorldReport,
} from '../host/messages.js';
import type { Effect } from '../host/step.js';
import { type HostLink, HostLost, type Tenant } from './host-link.js';

/** Commands that wait while a world is between hosts. */
const MAX_WAITING = 4096;

/** The gateway's end of a text mode or adapter. */
export interface LinkListener {
  output(data: AdapterData): void;
  /** For the log. With `stack`, it tells of an exception. */
  note(message: string, stack?: string): void;
  /** The adapter threw, and the link is closed. */
  failed(fault: string): void;
}

export interface AdapterLink {
  /** Returns the reason if the data could not be passed on. */
  send(data: AdapterData): string | undefined;
  /** The listener still gets the farewell. */
  close(): void;
}

interface Events {
  frame: [frame: Uint8Array];
  /** The world runs again after a recovery or a reload, in a new epoch, with these players. */
  resumed: [players: Running['players']];
  kicked: [player: number, reason: string];
  listed: [];
  /** With `unstored`, the store has taken neither the ending nor these. */
  ended: [ending: Ending, unstored?: readonly Effect[]];
}

type WorldRequest = 'admit' | 'join' | 'leave' | 'send' | 'inspect';
type Unaddressed<Message> = Message extends unknown ? Omit<Message, 'world'> : never;

/** A world as the lobby and the gateways see it. It stays the same object when the world moves to another host. */
export class RemoteWorld extends EventEmitter<Events> implements Tenant {
  listing: Listing = { phase: '', open: true };
  bots = 0;
  options: Payload = {};
  levelMessage: Uint8Array | undefined;
  durable = true;
  ending: Ending | undefined;
  /** The host that runs the world, or is bringing it back. */
  host: HostLink<RemoteWorld> | undefined;
  /** The last batch of its host's commands that the journal covers. */
  journalledBatch = 0;
  /** The crashes of hosts that held this world, each soon after the one before. */
  crashes = { count: 0, at: -Infinity };
  /** The bundle that a host is upgrading the world to, and one whose upgrade took a host down. */
  upgradingTo: string | undefined;
  unfitFor: string | undefined;
  private running = false;
  private waiting: (() => void)[] = [];
  private lastLink = 0;
  private readonly links = new Map<
    number,
    { viewer: number; path: string | undefined; listener: LinkListener; closing: boolean }
  >();

  constructor(
    readonly key: number,
    /** Absent for a practice world, which is not kept. */
    readonly id: number | undefined,
    public facts: GameFacts,
    public epoch: number,
  ) {
    super();
  }

  get isRunning(): boolean {
    return this.running;
  }

  get name(): string {
    return this.id === undefined
      ? `A practice world (${this.facts.schema.id})`
      : `World ${this.id} (${this.facts.schema.id})`;
  }

  /** Holds commands back until `resume`. */
  suspend(): void {
    this.running = false;
  }

  /** Takes up a world that its host has begun to run. `first` goes ahead of the commands that waited. */
  resume(running: Running, facts: GameFacts, first: readonly Command[] = []): void {
    this.facts = facts;
    this.options = running.options;
    this.listing = running.listing;
    this.bots = running.bots;
    this.levelMessage = running.levelMessage;
    this.running = true;
    for (const [link, { viewer, path, closing }] of this.links) {
      if (closing) this.links.delete(link);
      else this.tell({ type: 'open', link, viewer, path });
    }
    this.emit('resumed', running.players);
    for (const command of first) this.host?.send(command);
    this.proceed();
  }

  /** Lets the commands that waited go on, to the host that the world has now. */
  proceed(): void {
    this.running = !this.ending;
    for (const action of this.waiting.splice(0)) action();
  }

  /** Settles when the world runs, or has ended. */
  settled(): Promise<void> {
    return new Promise((resolve) => (this.running || this.ending ? resolve() : this.waiting.push(resolve)));
  }

  finish(ending: Ending, unstored?: readonly Effect[]): void {
    if (this.ending) return;
    this.ending = ending;
    this.host?.worlds.delete(this.key);
    this.links.clear();
    this.proceed();
    this.emit('ended', ending, unstored);
  }

  /** Asks again if the host dies, except for `send`, which must not happen twice. */
  ask<Type extends WorldRequest>(type: Type, request: Omit<Requests[Type][0], 'world'>): Promise<Requests[Type][1]> {
    return new Promise((resolve, reject) => {
      const attempt = (): void => {
        if (this.ending) reject(new Refused(WORLD_GONE));
        else if (!this.running) this.waiting.push(attempt);
        else {
          const asking = (this.host as HostLink<RemoteWorld>).ask(type, {
            ...request,
            world: this.key,
          } as Requests[Type][0]);
          asking.then(resolve, (error) => (error instanceof HostLost && type !== 'send' ? attempt() : reject(error)));
        }
      };
      attempt();
    });
  }

  /** Sends a command that `resumed` listeners send again, so it need not wait for a world between hosts. */
  tell(command: Unaddressed<WorldCommand>): void {
    if (this.running) this.host?.send({ ...command, world: this.key });
  }

  /** Ends the world, and settles once its players have had their farewells. */
  stop(ending: Ending): Promise<void> {
    if (this.ending) return Promise.resolve();
    const stop = (): void => this.tell({ type: 'stop', ending });
    stop();
    this.on('resumed', stop);
    return new Promise((resolve) => this.once('ended', () => resolve()));
  }

  private get obstacle(): string | undefined {
    if (this.ending) return WORLD_GONE.message;
    const paused = !this.durable && !this.facts.schema.tickMs;
    return paused ? 'The world is paused, because the server cannot write to its disk' : undefined;
  }

  /** Passes a client's checked message on, or returns why it could not. */
  input(player: number, message: Uint8Array): string | undefined {
    if (!this.running) return this.obstacle ?? 'The world is restarting';
    const forTick = answersInTicks(this.facts.schema.tickMs);
    return (
      this.obstacle ?? (this.host?.sendInput(this.key, player, message, forTick) ? undefined : 'The server is busy')
    );
  }

  openLink(viewer: number, path: string | undefined, listener: LinkListener): AdapterLink {
    const link = ++this.lastLink;
    const state = { viewer, path, listener, closing: false };
    this.links.set(link, state);
    this.tell({ type: 'open', link, viewer, path });
    const send = (data: AdapterData): string | undefined => {
      if (this.obstacle) return this.obstacle;
      const passed = this.running
        ? this.host?.sendData({ type: 'data', world: this.key, link, data })
        : this.waiting.length < MAX_WAITING && this.waiting.push(() => send(data));
      return passed ? undefined : 'The server is busy';
    };
    return {
      send,
      close: () => {
        state.closing = true;
        this.tell({ type: 'close', link });
      },
    };
  }

  framed(frame: Uint8Array): void {
    this.emit('frame', frame);
  }

  reported(report: WorldReport): void {
    switch (report.type) {
      case 'kicked':
        this.emit('kicked', report.player, report.reason);
        break;
      case 'listing':
        this.listing = report.listing;
        this.emit('listed');
        break;
      case 'bots':
        this.bots = report.count;
        this.emit('listed');
        break;
      case 'ended':
        this.finish(report.ending, report.unstored);
        break;
      case 'output':
        this.links.get(report.link)?.listener.output(report.data);
        break;
      case 'broadcast':
        for (const [link, { path, listener, closing }] of this.links)
          if (path === report.path && link <= report.newestLink && !closing) listener.output(report.data);
        break;
      case 'note':
        this.links.get(report.link)?.listener.note(report.message, report.stack);
        break;
      case 'closed': {
        const link = this.links.get(report.link);
        this.links.delete(report.link);
        if (report.fault !== undefined && !link?.closing) link?.listener.failed(report.fault);
      }
    }
  }
}
