import type { Duplex } from 'node:stream';
import type { Clock } from '../../../base/clock.js';
import { Pipe } from '../../../base/pipe.js';
import { commandParts, reportBatchOf } from '../../../host/protocol/pipe-parts.js';
import { SERVER } from '../../../host/protocol/start.js';
import { BUSY } from '../../../supervisor/handles/world-handle.js';
import { HostClient, MAX_UNHANDLED_BYTES } from '../../../supervisor/hosts/host-client.js';
import type { PlayedWorld } from '../../sdk/world-feeds.js';
import type { FromWorker, Mirror, SentToHost } from '../messages.js';
import type { Outbox } from '../outbox.js';

/** If a pipe has broken and the server has not said by then that its host died, the pipe alone was at fault. */
export const VERDICT_MS = 3000;

export interface WorldsDeps {
  readonly clock: Clock;
  readonly outbox: Outbox<FromWorker>;
  /** The bytes that wait to leave for the server's own process. */
  backlog(): number;
  noteInput(): void;
  connect(port: number): Duplex;
  /** No frames can come for this world. */
  stranded(world: WorkerWorld): void;
}

type Host = HostClient<WorkerWorld>;

/** A world as a socket worker sees it. */
export class WorkerWorld implements PlayedWorld {
  host: Host | undefined;
  /** What the host calls the world. */
  key = 0;
  private listener: ((frame: Uint8Array) => void) | undefined;

  constructor(
    public mirror: Mirror,
    private readonly deps: WorldsDeps,
  ) {}

  get epoch(): number {
    return this.mirror.epoch;
  }

  input(player: number, message: Uint8Array): string | undefined {
    const { host, mirror, deps } = this;
    deps.noteInput();
    if (mirror.refusal !== undefined) return mirror.refusal;
    if (host) return host.sendInput(this.key, player, message, mirror.answersInTicks) ? undefined : BUSY;
    if (deps.backlog() > MAX_UNHANDLED_BYTES) return BUSY;
    deps.outbox.pack(mirror.world, player, message);
    return undefined;
  }

  tell({ type, viewer }: Parameters<PlayedWorld['tell']>[0]): void {
    const { isRunning, epoch, world } = this.mirror;
    if (!isRunning) return;
    if (this.host) this.host.send({ type, world: this.key, viewer, epoch });
    else this.deps.outbox.add({ type, world, viewer, epoch });
  }

  /** Sends the inputs that are held back, so that what a client did next can follow them. */
  flushInputs(): SentToHost | undefined {
    return this.host && [this.host.id, this.host.flush()];
  }

  /** The host takes what this worker sends it next only after so many of the server's batches. */
  followServer(batches: number): void {
    this.host?.after(SERVER, batches);
  }

  on(_event: 'frame', listener: (frame: Uint8Array) => void): void {
    this.listener = listener;
  }

  framed(frame: Uint8Array): void {
    this.listener?.(frame);
  }

  /** A host reports only to the server. */
  reported(): void {}
}

/** The worlds in which a worker has clients, and its pipes to their hosts. */
export class WorkerWorlds {
  readonly worlds = new Map<number, WorkerWorld>();
  private readonly hosts = new Map<number, { readonly host: Host; readonly pipe: Pipe }>();
  /** How many of the worlds show an input before their next tick, or have no pipe of their own. */
  private prompt = 0;

  constructor(private readonly deps: WorldsDeps) {}

  pipeFrom(host: number): Pipe | undefined {
    return this.hosts.get(host)?.pipe;
  }

  /** The hosts, if inputs to all the worlds wait for a tick. */
  hostsIfAllTick(): Host[] | undefined {
    if (this.prompt) return undefined;
    return Array.from(this.hosts.values(), ({ host }) => host).filter(({ worlds }) => worlds.size);
  }

  update(mirror: Mirror): void {
    const world = this.worlds.get(mirror.world) ?? new WorkerWorld(mirror, this.deps);
    const { host } = mirror;
    const before = world.host;
    this.forget(mirror.world);
    this.worlds.set(mirror.world, world);
    world.mirror = mirror;
    world.key = host?.key ?? 0;
    // The host of a world that does not run may have died.
    world.host = host && (mirror.isRunning ? (this.hosts.get(host.id)?.host ?? this.connect(host)) : before);
    world.host?.worlds.set(world.key, world);
    this.prompt += isPrompt(world);
  }

  forget(id: number): void {
    const world = this.worlds.get(id);
    if (!world) return;
    this.worlds.delete(id);
    this.prompt -= isPrompt(world);
    world.host?.worlds.delete(world.key);
  }

  private connect({ id, port }: { id: number; port: number }): Host {
    const { clock, connect } = this.deps;
    let pipe: Pipe | undefined;
    const host: Host = new HostClient<WorkerWorld>(
      ({ received, died }) => {
        const opened = new Pipe(connect(port), clock, {
          message: (parts) => received(reportBatchOf(parts)),
          closed: () => died({ cause: 'died', suspect: 0, detail: 'its pipe closed' }),
        });
        pipe = opened;
        return {
          id,
          send: (batch) => opened.send(commandParts(batch)),
          after: (sender, count) => opened.after(sender, count),
          kill: () => opened.close(),
        };
      },
      clock,
      { died: () => this.lose(host) },
    );
    this.hosts.set(id, { host, pipe: pipe as Pipe });
    return host;
  }

  private lose(host: Host): void {
    const { clock, outbox, stranded } = this.deps;
    this.hosts.delete(host.id);
    if (!host.worlds.size) return;
    outbox.add({ type: 'lost', host: host.id, batches: host.lastBatches() });
    clock.after(VERDICT_MS, () => {
      for (const world of host.worlds.values()) if (world.mirror.isRunning) stranded(world);
    });
  }
}

const isPrompt = ({ mirror }: WorkerWorld): number => (mirror.answersInTicks && mirror.host ? 0 : 1);
