import type { Clock } from '../../base/clock.js';
import { LEFT } from '../../lobby/seats/reasons.js';
import type { Seating } from '../../lobby/seats/seating.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { FrameSplitter } from '../../wire/frames/frame-splitter.js';
import { answersInTicks } from '../../world/engine/step.js';
import type { Peer } from '../bus/peer.js';
import type { SeatClaim } from '../messages.js';
import { type AttachmentParent, GatewayAttachment } from './gateway-attachment.js';
import type { GatewayTraffic } from './gateway-traffic.js';

/** One of this node's worlds, with the gateways that have sessions in it. Each gets what its own viewers see. */
export class OwnedWorld implements AttachmentParent {
  readonly attachments = new Map<Peer, GatewayAttachment>();
  /** Set while the world is being handed to another node. */
  isLeaving = false;
  /** Made when the world is first watched in an epoch. */
  private splitter: FrameSplitter<GatewayTraffic> | undefined;

  constructor(
    readonly seating: Seating,
    readonly world: LocalWorldHandle,
    readonly bundlesAt: AttachmentParent['bundlesAt'],
    private readonly clock: Clock,
  ) {
    world.on('frame', (frame) => this.relay(frame));
    world.on('paused', (reason) => {
      for (const { tell } of this.attachments.values()) tell('paused', reason);
    });
    world.on('stoppedAwaiting', () => {
      for (const { tell } of this.attachments.values()) tell('stoppedAwaiting');
    });
    world.on('resumed', () => this.begin());
  }

  private relay(frame: Uint8Array): void {
    const { host, facts } = this.world;
    const { tickMs = 0 } = facts.schema;
    const leftMs =
      host && answersInTicks(facts.schema.tickMs) ? host.forecast.lastCallAfterFrame(tickMs) - this.clock.now() : 0;
    const lastCallMs = leftMs > 0 ? Math.floor(leftMs) : undefined;
    // A copy, since the batch leaves later.
    this.splitter?.split(frame, (traffic, cut) => traffic.sendFrame(Buffer.from(cut), lastCallMs));
  }

  begin(): void {
    this.splitter = undefined;
    for (const attachment of this.attachments.values()) attachment.begin();
  }

  watch(traffic: GatewayTraffic, viewer: number): void {
    (this.splitter ??= new FrameSplitter(this.world.epoch)).watch(traffic, viewer);
    this.world.tell({ type: 'watch', viewer });
  }

  unwatch(traffic: GatewayTraffic, viewer: number): void {
    if (this.splitter?.unwatch(traffic, viewer)) this.world.tell({ type: 'unwatch', viewer });
  }

  forget(attachment: GatewayAttachment): void {
    if (this.attachments.get(attachment.peer) === attachment) this.attachments.delete(attachment.peer);
  }

  enter(peer: Peer, arrival: SeatClaim): Promise<void> {
    let attachment = this.attachments.get(peer);
    if (attachment?.number !== arrival.visit) {
      attachment?.close();
      attachment = new GatewayAttachment(arrival.visit, peer, this);
      this.attachments.set(peer, attachment);
      attachment.begin();
    }
    return attachment.enter(arrival);
  }

  /** The seat may be one that is held, if the gateway first asked an earlier owner. */
  async leave(
    peer: Peer,
    seatRequest: number,
    account: number,
    player: number | undefined,
    forGood = false,
  ): Promise<boolean> {
    const held = this.seating.seats.get(account);
    const isTheirs = player !== undefined && held?.player === player && !held.session;
    const seat = this.attachments.get(peer)?.seatOf(seatRequest) ?? (isTheirs ? held : undefined);
    return !seat || this.seating.vacate(seat, LEFT, forGood);
  }

  hold(peer: Peer, seatRequest: number, ms: number): void {
    const seat = this.attachments.get(peer)?.seatOf(seatRequest);
    if (seat?.player) this.seating.hold(seat, ms);
  }
}
