import type { Pipe } from '../../../base/pipe.js';
import type { CommandBatch } from '../../../host/protocol/messages.js';
import { LocalWorldHandle } from '../../../supervisor/handles/local-world-handle.js';
import type { WorldHandle } from '../../../supervisor/handles/world-handle.js';
import { isOneOff } from '../../../wire/messages/input.js';
import { answersInTicks } from '../../../world/engine/step.js';
import type { FromWorker, Mirror, SentToHost, ToWorker } from '../messages.js';
import type { Outbox } from '../outbox.js';
import type { Relay, RelayEnd } from './relay.js';

/** The way to one worker. */
export interface MirrorsParent {
  readonly id: number;
  readonly pipe: Pick<Pipe, 'after'>;
  readonly outbox: Outbox<ToWorker>;
  readonly relay: Relay;
}

interface Member {
  readonly player: number | undefined;
  readonly session: { dropped(input: Uint8Array, reason: string): void };
}

/** A world in which one worker has clients. It keeps that worker's picture of the world up to date. */
export class MirroredWorld implements RelayEnd {
  readonly members = new Set<Member>();
  /** Where the worker was last told that the world runs. */
  host: LocalWorldHandle['host'];
  /** The viewers that the worker watches through the relay. */
  private readonly relayed = new Set<number>();
  private told = '';

  constructor(
    readonly id: number,
    readonly handle: WorldHandle,
    private readonly worker: MirrorsParent,
  ) {
    handle.on('changed', this.update);
  }

  readonly update = (): void => {
    const { handle } = this;
    const { epoch, isRunning, refusal, facts, key } = handle;
    this.followFrames();
    if (isRunning && handle instanceof LocalWorldHandle) this.host = handle.host;
    const host = this.host && { id: this.host.id, port: this.host.status?.port as number, key };
    const inTicks = answersInTicks(facts.schema.tickMs);
    const mirror: Mirror = { world: this.id, epoch, isRunning, refusal, answersInTicks: inTicks, host };
    // In a cluster the handle turns inputs down itself, also for reasons that come and go unannounced.
    const telling = host || handle instanceof LocalWorldHandle ? mirror : { ...mirror, refusal: undefined };
    const text = JSON.stringify(telling);
    if (text !== this.told) this.worker.outbox.add({ type: 'mirror', mirror: telling });
    this.told = text;
  };

  /** The worker takes what it is sent next only after the frames that the host has told the server of. */
  followFrames(): void {
    const { host, worker } = this;
    if (host) worker.pipe.after(host.id, host.status?.sentToWorkers.get(worker.id) ?? 0);
  }

  /** The host takes what the server sends it next only after these inputs. */
  followWorker([host, batches]: SentToHost): void {
    if (this.host?.id === host) this.host.after(this.worker.id, batches);
  }

  /** Returns how many batches the server has sent to the host. */
  flushHost(): number {
    return this.host?.flush() ?? 0;
  }

  frame(bytes: Uint8Array): void {
    this.worker.outbox.pack(this.id, 0, bytes);
  }

  input(player: number, message: Uint8Array): void {
    const reason = this.handle.input(player, message);
    if (reason === undefined || !isOneOff(message)) return;
    for (const member of this.members) if (member.player === player) member.session.dropped(message, reason);
  }

  watch({ type, viewer, epoch }: FromWorker & { type: 'watch' | 'unwatch' }): void {
    if (epoch !== this.handle.epoch) return;
    this.relayed[type === 'watch' ? 'add' : 'delete'](viewer);
    this.worker.relay[type](this.handle, this, viewer);
  }

  close(): void {
    this.handle.off('changed', this.update);
    for (const viewer of this.relayed) this.worker.relay.unwatch(this.handle, this, viewer);
    this.worker.outbox.add({ type: 'forget', world: this.id });
  }
}

/** The worlds in which one worker has clients. */
export class Mirrors {
  private readonly byHandle = new Map<WorldHandle, MirroredWorld>();
  private readonly byId = new Map<number, MirroredWorld>();
  private lastId = 0;

  constructor(private readonly worker: MirrorsParent) {}

  get(id: number): MirroredWorld | undefined {
    return this.byId.get(id);
  }

  add(handle: WorldHandle, member: Member): MirroredWorld {
    const world = this.byHandle.get(handle) ?? new MirroredWorld(++this.lastId, handle, this.worker);
    this.byHandle.set(handle, world);
    this.byId.set(world.id, world);
    world.members.add(member);
    world.update();
    return world;
  }

  remove(world: MirroredWorld, member: Member): void {
    if (!world.members.delete(member) || world.members.size) return;
    this.byHandle.delete(world.handle);
    this.byId.delete(world.id);
    world.close();
  }

  /** Takes what the worker had last sent to a host that has gone. */
  lost(host: number, batches: readonly CommandBatch[]): void {
    const world = [...this.byId.values()].find((each) => each.host?.id === host);
    world?.host?.sentByWorkers.set(this.worker.id, batches);
  }
}
