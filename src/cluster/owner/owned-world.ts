import { LEFT, type Seating } from '../../lobby/seats/seating.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Peer } from '../bus/peer.js';
import type { SeatClaim } from '../messages.js';
import { type AttachmentParent, GatewayAttachment } from './gateway-attachment.js';

/** One of this node's worlds, with the gateways that have sessions in it. Each gets a frame once. */
export class OwnedWorld implements AttachmentParent {
  readonly attachments = new Map<Peer, GatewayAttachment>();
  /** Set while the world is being handed to another node. */
  isLeaving = false;

  constructor(
    readonly seating: Seating,
    readonly world: LocalWorldHandle,
    readonly bundlesAt: AttachmentParent['bundlesAt'],
  ) {
    world.on('frame', (frame) => {
      for (const { traffic, tell } of this.attachments.values()) if (traffic.watched.size) tell('frame', frame);
    });
    world.on('paused', (reason) => {
      for (const { tell } of this.attachments.values()) tell('paused', reason);
    });
    world.on('stoppedAwaiting', () => {
      for (const { tell } of this.attachments.values()) tell('stoppedAwaiting');
    });
    world.on('resumed', () => this.begin());
  }

  begin(): void {
    for (const attachment of this.attachments.values()) attachment.begin();
  }

  readonly isWatched = (viewer: number): boolean =>
    [...this.attachments.values()].some(({ traffic }) => traffic.watched.has(viewer));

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
  async leave(peer: Peer, seatRequest: number, account: number, player: number | undefined): Promise<boolean> {
    const held = this.seating.seats.get(account);
    const isTheirs = player !== undefined && held?.player === player && !held.session;
    const seat = this.attachments.get(peer)?.seatOf(seatRequest) ?? (isTheirs ? held : undefined);
    return !seat || this.seating.vacate(seat, LEFT);
  }

  hold(peer: Peer, seatRequest: number, ms: number): void {
    const seat = this.attachments.get(peer)?.seatOf(seatRequest);
    if (seat?.player) this.seating.hold(seat, ms);
  }
}
