import type { Clock } from '../../base/clock.js';
import { PendingRequests } from '../../base/pending-requests.js';
import { BatchBuilder, unpack } from '../../host/protocol/batch.js';
import {
  type Command,
  type CommandBatch,
  type HostStatus,
  Refused,
  type ReportBatch,
  type Request,
  type Requests,
  WORLD_GONE,
  type WorldCommand,
  type WorldReport,
} from '../../host/protocol/messages.js';
import { SERVER } from '../../host/protocol/start.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Death, HostChannel, StartHost } from './host-process.js';
import { LoadGauge } from './load-gauge.js';
import { TickForecast } from './tick-forecast.js';

const INPUT_WAIT_MS = 4;
/** Inputs that the host has not yet handled. Past this, further ones are dropped. */
export const MAX_UNHANDLED_BYTES = 8 * 2 ** 20;
/** Handled batches are remembered this long, which is far longer than a journal lags. */
const REMEMBER_MS = 2000;

/** The host died before it answered. */
export class HostLost extends Error {
  constructor(
    message: string,
    /** Where it was stuck. */
    readonly detail?: string,
  ) {
    super(message);
  }
}

/** A world, as its host's client sees it. */
export interface HostedWorldListener {
  readonly key: number;
  reported(report: WorldReport): void;
  framed(frame: Uint8Array): void;
}

interface Sent extends CommandBatch {
  readonly bytes: number;
  readonly at: number;
}

/** The server's end of one host, or a socket worker's: it batches what goes there, and sorts what comes back. */
export class HostClient<World extends HostedWorldListener = HostedWorldListener> {
  readonly worlds = new Map<number, World>();
  /** The game code that the host has been asked to load, by bundle. */
  readonly games = new Map<string, Promise<GameFacts>>();
  readonly exited: Promise<Death>;
  death: Death | undefined;
  /** How many worlds have ever been placed here. One that has gone may have left its memory behind. */
  placed = 0;
  readonly gauge = new LoadGauge();
  /** The last that the host has told the server. */
  status: HostStatus | undefined;
  readonly forecast = new TickForecast();
  /** Once the host has died: what each socket worker had lately sent it. */
  readonly sentByWorkers = new Map<number, readonly CommandBatch[]>();
  private readonly channel: HostChannel;
  private readonly commands = new BatchBuilder<Command>((packed) => ({ type: 'inputs', packed }));
  /** Each is tagged with the key of the world that was asked, if any was. */
  private readonly requests = new PendingRequests<number>();
  private readonly sent: Sent[] = [];
  private leasedUntil = Infinity;
  private lastBatch = 0;
  private handled = 0;
  private unsentBytes = 0;
  private backlogBytes = 0;
  private flushing = false;
  private cancelFlush: (() => void) | undefined;
  /** Whether all that waits to be sent may wait for the host's next tick. */
  private isHeld = false;

  constructor(
    start: StartHost,
    private readonly clock: Clock,
    owner: {
      died(host: HostClient<World>, death: Death): void;
    },
  ) {
    let exit: (death: Death) => void;
    this.exited = new Promise((resolve) => {
      exit = resolve;
    });
    this.channel = start({
      received: (batch) => this.receive(batch),
      died: (death) => {
        this.death = death;
        this.cancelFlush?.();
        owner.died(this, death);
        const what = { stuck: 'ran for too long', memory: 'ran out of memory', died: `died (${death.detail})` }[
          death.cause
        ];
        this.requests.rejectAll(() => new HostLost(`The game's process ${what}`, death.stack));
        exit(death);
      },
    });
  }

  get id(): number {
    return this.channel.id ?? 0;
  }

  /** The host takes the next batch only after so many of another sender's. */
  after(sender: number, count: number): void {
    this.channel.after?.(sender, count);
  }

  /** Whether the host has had a lease, which has run out. */
  get isPaused(): boolean {
    return this.leasedUntil < Infinity && this.clock.now() >= this.leasedUntil;
  }

  /** The host stops ticking after `ms`, unless it has had another lease by then. */
  lease(ms: number): void {
    this.leasedUntil = this.clock.now() + ms;
    this.send({ type: 'lease', ms });
  }

  get isIdle(): boolean {
    return !this.worlds.size && !this.requests.size;
  }

  /** `answered` runs before any later report of the host is passed on, which a promise's reaction would not. */
  ask<Type extends keyof Requests>(
    type: Type,
    request: Requests[Type][0],
    answered?: (value: Requests[Type][1]) => void,
  ): Promise<Requests[Type][1]> {
    if (this.death) return Promise.reject(new HostLost("The game's process has died"));
    const { world } = request as { world?: number };
    return this.requests.ask((asked) => this.send({ ...request, type, asked } as Request), answered, world);
  }

  /** Has the host drop a world. It will answer nothing that waits for that world's tick or commit, so all is refused. */
  discard(world: number): void {
    this.send({ type: 'discard', world });
    this.requests.rejectAll(() => new Refused(WORLD_GONE), world);
  }

  send(command: Command): void {
    this.commands.add(command);
    if (this.flushing) return;
    this.flushing = true;
    queueMicrotask(() => this.flush());
  }

  /**
   * Queues what a client sent, or returns false if the host is too far behind. With `forTick`, its result is not shown
   * before the world's next tick, so the host is not woken for it any sooner.
   */
  sendInput(world: number, player: number, input: Uint8Array, forTick: boolean): boolean {
    const room = this.reserve(input.length, forTick);
    if (room) this.commands.pack(world, player, input);
    return room;
  }

  sendData(command: WorldCommand & { type: 'data' }): boolean {
    const room = this.reserve(command.data.length + 64, false);
    if (room) this.commands.add(command);
    return room;
  }

  private reserve(bytes: number, forTick: boolean): boolean {
    if (this.backlogBytes > MAX_UNHANDLED_BYTES) return false;
    this.unsentBytes += bytes;
    this.backlogBytes += bytes;
    this.flushLater(forTick);
    return true;
  }

  private flushLater(forTick: boolean): void {
    if (this.cancelFlush && (forTick || !this.isHeld)) return;
    this.cancelFlush?.();
    const untilLastCall = this.forecast.lastCall - this.clock.now();
    const canHold = forTick && untilLastCall > 0;
    const wait = untilLastCall > 0 && (forTick || untilLastCall < INPUT_WAIT_MS) ? untilLastCall : INPUT_WAIT_MS;
    this.isHeld = forTick;
    this.cancelFlush = this.clock.after(wait, () => {
      this.cancelFlush = undefined;
      // What came too late for one tick waits for the next, if that is known by now.
      if (this.isHeld && !canHold && this.forecast.lastCall > this.clock.now()) this.flushLater(true);
      else this.flush();
    });
  }

  /** Of a host that has died: the batches of the last moments, with what had not yet left. */
  lastBatches(): CommandBatch[] {
    if (!this.commands.isEmpty)
      this.sent.push({ number: ++this.lastBatch, commands: this.commands.take(), bytes: 0, at: this.clock.now() });
    return this.sent;
  }

  /** Of a host that has died: what clients and the server sent a world after its last record, ready to be sent again. */
  unjournalled(world: number, id: number): Command[] {
    const again: Command[] = [];
    const covers = this.death?.covered?.get(id) ?? [];
    const commands = [[SERVER, this.lastBatches()] as const, ...this.sentByWorkers].flatMap(([sender, batches]) => {
      const covered = covers.find((_, i) => i % 2 === 1 && covers[i - 1] === sender) ?? 0;
      return batches.filter(({ number }) => number > covered).flatMap((batch) => batch.commands);
    });
    for (const command of commands) {
      if ((command.type === 'data' || command.type === 'send') && command.world === world) {
        again.push(command.type === 'send' ? { ...command, asked: 0 } : command);
      }
      if (command.type !== 'inputs') continue;
      unpack(command.packed, (key, player, input) => {
        if (key === world) again.push({ type: 'retry', world, player, input: input.slice() });
      });
    }
    return again;
  }

  kill(): void {
    this.channel.kill();
  }

  /** Sends what waits, and returns the number of the last batch. */
  flush(isLastCall = false): number {
    this.flushing = false;
    this.cancelFlush?.();
    this.cancelFlush = undefined;
    if ((this.commands.isEmpty && !isLastCall) || this.death) return this.lastBatch;
    const batch = { number: ++this.lastBatch, commands: this.commands.take(), isLastCall };
    this.sent.push({ ...batch, bytes: this.unsentBytes, at: this.clock.now() });
    this.unsentBytes = 0;
    this.channel.send(batch);
    return batch.number;
  }

  private receive({ handled, reports, sentAt, nextTick, status }: ReportBatch): void {
    if (this.death) return;
    this.status = status ?? this.status;
    if (status?.load) this.gauge.note(status.load);
    this.forecast.note(this.clock.now(), sentAt, nextTick);
    const first = this.sent[0]?.number ?? 0;
    for (; this.handled < handled; this.handled++) this.backlogBytes -= this.sent[this.handled + 1 - first].bytes;
    const forgetBefore = this.clock.now() - REMEMBER_MS;
    while (this.sent.length && this.sent[0].number <= handled && this.sent[0].at < forgetBefore) this.sent.shift();
    for (const report of reports) {
      if (report.type === 'frames') unpack(report.packed, (key, _player, frame) => this.worlds.get(key)?.framed(frame));
      else if (report.type === 'answer') this.requests.resolve(report.asked, report.value);
      else if ('asked' in report) this.requests.reject(report.asked, new Refused(report.refusal));
      else this.worlds.get(report.world)?.reported(report);
    }
  }
}
