import type { Listing } from '../../game/api/world.js';
import { drain } from '../../game/tables/bag.js';
import type { BitWriter } from '../../wire/codecs/bits.js';
import type { Departure, WorldState } from '../../world/engine/world-state.js';
import type { JournalWriter } from '../../world/journal/journal-writer.js';
import type { Ending } from '../../world/journal/records.js';
import type { FrameBuilder } from '../../world/replication/frame-builder.js';
import type { BotSeats } from '../bots/bot-seats.js';
import type { WorldReport } from '../protocol/messages.js';
import type { AdapterChannels } from './adapter-channels.js';
import type { PlayerInputs } from './player-inputs.js';

/** Where a world's frames and reports go. */
export interface Outlet {
  report(report: WorldReport): void;
  frame(world: number, bytes: Uint8Array | BitWriter): void;
}

export interface FramesParent {
  readonly key: number;
  readonly data: WorldState;
  readonly ending: Ending | undefined;
  readonly frameBuilder: FrameBuilder;
  readonly journal: JournalWriter;
  readonly channels: AdapterChannels;
  readonly inputs: PlayerInputs;
  readonly bots: BotSeats;
  report(report: WorldReport): void;
}

/** Shows what a world's steps have done: to its clients, its adapters, its bots and the lobby. */
export class FrameSender {
  /** Whether anything has happened since the last frame. */
  isDue = true;
  private listing: Listing;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly world: FramesParent,
    private readonly outlet: Outlet,
  ) {
    this.listing = world.data.listing;
  }

  afterNext(action: () => void): void {
    this.waiting.push(action);
  }

  /** Runs what waits for the next frame, as when there will be none. */
  stopWaiting(): void {
    for (const action of drain(this.waiting)) action();
  }

  /** Lists the world as closed, whatever its game says. */
  closeSeats(): void {
    const { world } = this;
    this.listing = world.data.listing;
    world.report({ type: 'listing', world: world.key, listing: { ...this.listing, open: false } });
  }

  send(ticked: boolean): void {
    const { world, outlet } = this;
    const { key, data, frameBuilder, channels } = world;
    const { tickMs } = data.game.schema;
    this.isDue = false;
    const events = drain(data.events);
    const departures = drain(data.departures);
    const frame = frameBuilder.writeFrame(events);
    if (frame && tickMs) outlet.frame(key, frame);
    else if (frame) this.sendOnceStored(frame.take());
    channels.afterFrame(events, ticked);
    world.bots.observe(events);
    for (let i = 0; i < departures.length; i++) this.seeOff(departures[i]);
    if (this.listing !== data.listing) world.report({ type: 'listing', world: key, listing: data.listing });
    this.listing = data.listing;
    if (this.waiting.length) this.stopWaiting();
  }

  private sendOnceStored(frame: Uint8Array): void {
    const { key, journal } = this.world;
    journal.afterCommit(() => this.outlet.frame(key, frame), true);
  }

  private seeOff({ player, kicked, isTransferred }: Departure): void {
    const { world } = this;
    world.channels.closeAll(kicked ?? world.ending?.reason, player);
    world.inputs.controls.forget(player);
    world.frameBuilder.dropViewer(player);
    if (isTransferred)
      world.journal.afterCommit(() => this.outlet.report({ type: 'transferred', world: world.key, player }), true);
    if (kicked === undefined) return;
    const report = { type: 'kicked', world: world.key, player, reason: kicked } as const;
    world.journal.afterCommit(() => this.outlet.report(report), !world.data.game.schema.tickMs);
  }
}
