import type { WorldCommand } from '../../host/protocol/messages.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { AdapterChannel } from '../../supervisor/handles/world-handle.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import { isOneOff } from '../../wire/messages/input.js';
import type { AdapterData } from '../../world/engine/loaded-game.js';
import type { Peer } from '../bus/peer.js';
import type { AfterFence, Notes, WorldNote } from '../messages.js';

export type Tell = <Type extends WorldNote>(type: Type, ...rest: AfterFence<Notes[Type]>) => void;

/** Who watches which of a world's viewers. */
export interface Views {
  watch(traffic: GatewayTraffic, viewer: number): void;
  unwatch(traffic: GatewayTraffic, viewer: number): void;
}

interface TrafficParent {
  readonly world: LocalWorldHandle;
  readonly peer: Peer;
  readonly tell: Tell;
  readonly views: Views;
  channelClosed(): void;
}

/** The play between one gateway and one world: its inputs, the views that it watches, and its text modes and adapters. */
export class GatewayTraffic {
  /** Those whose seats are on the gateway. It may speak for no others, whatever was still on its way. */
  readonly players = new Set<number>();
  readonly watched = new Set<number>();
  /** By the gateway's own numbers. */
  readonly channels = new Map<number, AdapterChannel & { readonly viewer: number }>();

  constructor(private readonly parent: TrafficParent) {}

  input(player: number, message: Uint8Array): void {
    if (!this.players.has(player)) return;
    const reason = this.parent.world.input(player, message);
    if (reason !== undefined && isOneOff(message)) this.parent.tell('dropped', player, message, reason);
  }

  sendFrame(frame: Uint8Array, lastCallMs: number | undefined): void {
    this.parent.tell('frame', frame, lastCallMs);
  }

  handle(command: WorldCommand): void {
    if (command.type === 'unwatch') this.unwatch(command.viewer);
    else if (command.type === 'close') this.channels.get(command.link)?.close();
    else if (command.type === 'data') {
      const channel = this.channels.get(command.link);
      const reason = channel && this.speaksFor(channel.viewer) ? channel.send(command.data) : undefined;
      if (reason !== undefined) this.parent.tell('refused', command.link, reason);
    } else if (command.type === 'watch' && this.speaksFor(command.viewer)) {
      this.watched.add(command.viewer);
      this.parent.views.watch(this, command.viewer);
    } else if (command.type === 'presence' && this.players.has(command.player)) this.parent.world.tell(command);
    else if (command.type === 'open' && !this.channels.has(command.link))
      this.open(command.link, command.viewer, command.path);
  }

  private speaksFor(viewer: number): boolean {
    return viewer === SPECTATORS || this.players.has(viewer);
  }

  unwatch(viewer: number): void {
    if (this.watched.delete(viewer)) this.parent.views.unwatch(this, viewer);
  }

  private open(id: number, viewer: number, path: string | undefined): void {
    const { world, tell } = this.parent;
    if (!this.speaksFor(viewer)) return tell('reported', { type: 'closed', world: 0, link: id });
    let fault: string | undefined;
    const opened = world.openChannel(viewer, path, {
      output: (data) => this.output(id, data),
      note: (message, stack) => tell('reported', { type: 'note', world: 0, link: id, message, stack }),
      failed: (given) => {
        fault = given;
      },
      closed: () => {
        this.channels.delete(id);
        tell('reported', { type: 'closed', world: 0, link: id, fault });
        this.parent.channelClosed();
      },
    });
    this.channels.set(id, { ...opened, viewer });
  }

  /** What an adapter sends to all its clients crosses the bus once. */
  private output(id: number, data: AdapterData): void {
    const { peer, world, tell } = this.parent;
    const [type, worldId, , channels, last] = peer.unsent ?? [];
    if (type === 'output' && worldId === world.id && last === data) (channels as number[]).push(id);
    else tell('output', [id], data);
  }

  close(): void {
    this.players.clear();
    for (const viewer of this.watched) this.unwatch(viewer);
    for (const channel of this.channels.values()) channel.close();
  }
}
