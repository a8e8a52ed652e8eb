import { EventEmitter } from 'node:events';
import type { Payload } from '../../game/schema/values.js';
import type { GameFailure, Pause } from '../../host/protocol/failures.js';
import { type Running, WORLD_GONE, type WorldCommand, type WorldReport } from '../../host/protocol/messages.js';
import type { Effect } from '../../world/engine/effect.js';
import type { AdapterData, GameFacts } from '../../world/engine/loaded-game.js';
import { answersInTicks } from '../../world/engine/step.js';
import type { Ending } from '../../world/journal/records.js';

/** Commands that wait while a world is between hosts. */
const MAX_WAITING = 4096;
export const BUSY = 'Too many inputs are waiting to reach the world';

/** The gateway's end of a text mode or adapter. */
export interface ChannelListener {
  output(data: AdapterData): void;
  /** For the log. With `stack`, it tells of an exception. */
  note(message: string, stack?: string): void;
  /** The adapter threw, and the channel is closed. */
  failed(fault: string): void;
  /** The node that has the world could not pass on what was sent. */
  refused?(reason: string): void;
  /** The world has paused or, without a reason, has resumed. */
  paused?(reason: string | undefined): void;
  /** Nothing more comes. */
  closed?(): void;
}

export interface AdapterChannel {
  /** Returns the reason if the data could not be passed on. */
  send(data: AdapterData): string | undefined;
  /** The listener still gets the farewell. */
  close(): void;
}

/** The way to a world: a pipe to its host, or the bus to the node that owns it. False says that it is too far behind. */
export interface WorldRoute {
  send(command: WorldCommand): void;
  sendInput(world: number, player: number, input: Uint8Array, forTick: boolean): boolean;
  sendData(command: WorldCommand & { type: 'data' }): boolean;
}

interface Events {
  frame: [frame: Uint8Array];
  /** The world runs again after a recovery, a reload or a move, in a new epoch, with these players. */
  resumed: [players: Running['players']];
  /** The pause lasts until a `resumed` that finds `paused` absent. */
  paused: [reason: string];
  stoppedAwaiting: [];
  kicked: [player: number, reason: string];
  transferred: [player: number];
  listed: [];
  /** `refusal` may have changed. */
  changed: [];
  /** These three are for the supervisor, and come only from a world of this server. */
  failed: [failures: readonly GameFailure[]];
  /** Its journal cannot be written or, without a failure, can be again. */
  durability: [failure: string | undefined];
  pausedItself: [pause: Pause];
  /** With `unstored`, the store has taken neither the ending nor these. */
  ended: [ending: Ending, unstored?: readonly Effect[]];
}

type Unaddressed<Message> = Message extends unknown ? Omit<Message, 'world'> : never;

/** A world as a gateway sees it. It stays the same object wherever the world moves. */
export abstract class WorldHandle extends EventEmitter<Events> {
  options: Payload = {};
  levelMessage: Uint8Array | undefined;
  ending: Ending | undefined;
  /** While the world waits to be mended or resumed, what its players are told. */
  paused: string | undefined;
  /** After a recovery: whether the world's time stands still, until those who were connected are back. */
  awaitsPlayers = false;
  /** Leads to where the world runs, or is being brought back. */
  protected abstract readonly route: WorldRoute | undefined;
  protected running = false;
  protected readonly waiting: (() => void)[] = [];
  protected readonly channels = new Map<
    number,
    { viewer: number; path: string | undefined; listener: ChannelListener; closing: boolean }
  >();
  private lastChannel = 0;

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

  /** Holds commands back until the world runs again. */
  suspend(): void {
    this.running = false;
    this.emit('changed');
  }

  /** Takes up a world that has begun to run, and opens its channels again. `proceed` must follow. */
  protected reopen(
    running: Pick<Running, 'options' | 'levelMessage' | 'players'>,
    facts: GameFacts,
    paused: string | undefined,
  ): void {
    this.setPaused(paused);
    this.facts = facts;
    this.options = running.options;
    this.levelMessage = running.levelMessage;
    this.running = true;
    for (const [id, { viewer, path, closing }] of this.channels) {
      if (closing) this.forgetChannel(id);
      else this.tell({ type: 'open', link: id, viewer, path });
    }
    this.emit('resumed', running.players);
  }

  pause(reason: string): void {
    this.setPaused(reason);
    this.emit('changed');
    this.emit('paused', reason);
  }

  stopAwaitingPlayers(): void {
    if (!this.awaitsPlayers) return;
    this.awaitsPlayers = false;
    this.emit('stoppedAwaiting');
  }

  private setPaused(reason: string | undefined): void {
    if (reason === this.paused) return;
    this.paused = reason;
    for (const { listener, closing } of this.channels.values()) if (!closing) listener.paused?.(reason);
  }

  /** Lets the commands that waited go on, to the host that the world has now. */
  proceed(): void {
    this.running = !this.ending;
    this.emit('changed');
    for (const action of this.waiting.splice(0)) action();
  }

  /** Sends a command that `resumed` listeners send again, so it need not wait for a world between hosts. */
  tell(command: Unaddressed<WorldCommand>): void {
    if (this.running) this.route?.send({ ...command, world: this.key });
  }

  /** Why the world takes nothing from its players just now. */
  protected get obstacle(): string | undefined {
    return this.ending ? WORLD_GONE.message : this.paused;
  }

  /** Why an input would go no further just now. */
  get refusal(): string | undefined {
    return this.obstacle ?? (this.running ? undefined : 'The world is restarting');
  }

  /** Passes a client's message on, or returns why it could not. */
  input(player: number, message: Uint8Array): string | undefined {
    const forTick = answersInTicks(this.facts.schema.tickMs);
    return this.refusal ?? (this.route?.sendInput(this.key, player, message, forTick) ? undefined : BUSY);
  }

  openChannel(viewer: number, path: string | undefined, listener: ChannelListener): AdapterChannel {
    const id = ++this.lastChannel;
    const state = { viewer, path, listener, closing: false };
    this.channels.set(id, state);
    this.tell({ type: 'open', link: id, viewer, path });
    const send = (data: AdapterData): string | undefined => {
      if (this.obstacle) return this.obstacle;
      const passed = this.running
        ? this.route?.sendData({ type: 'data', world: this.key, link: id, data })
        : this.waiting.length < MAX_WAITING && this.waiting.push(() => send(data));
      return passed ? undefined : BUSY;
    };
    return {
      send,
      close: () => {
        state.closing = true;
        this.tell({ type: 'close', link: id });
      },
    };
  }

  private forgetChannel(id: number): void {
    this.channels.get(id)?.listener.closed?.();
    this.channels.delete(id);
  }

  framed(frame: Uint8Array): void {
    this.emit('frame', frame);
  }

  reported(report: WorldReport): void {
    switch (report.type) {
      case 'output':
        this.channels.get(report.link)?.listener.output(report.data);
        break;
      case 'broadcast':
        for (const [id, { path, listener, closing }] of this.channels)
          if (path === report.path && id <= report.newestLink && !closing) listener.output(report.data);
        break;
      case 'note':
        this.channels.get(report.link)?.listener.note(report.message, report.stack);
        break;
      case 'closed': {
        const channel = this.channels.get(report.link);
        if (report.fault !== undefined && !channel?.closing) channel?.listener.failed(report.fault);
        this.forgetChannel(report.link);
      }
    }
  }
}
