import { LEFT, type Seating } from '../../lobby/seats/seating.js';
import type { RemoteWorld } from '../../supervisor/handles/local-world-handle.js';
import type { Peer } from '../bus/peer.js';
import type { Arrival } from '../messages.js';
import { Visit, type VisitHome } from './gateway-attachment.js';

/** One of this node's worlds, with the gateways that have sessions in it. Each gets a frame once. */
export class OwnedWorld implements VisitHome {
  readonly visits = new Map<Peer, Visit>();
  /** Set while the world is being handed to another node. */
  isLeaving = false;

  constructor(
    readonly seating: Seating,
    readonly world: RemoteWorld,
    readonly bundlesAt: VisitHome['bundlesAt'],
  ) {
    world.on('frame', (frame) => {
      for (const { wires, tell } of this.visits.values()) if (wires.watched.size) tell('frame', frame);
    });
    world.on('resumed', () => this.begin());
  }

  begin(): void {
    for (const visit of this.visits.values()) visit.begin();
  }

  readonly isWatched = (viewer: number): boolean =>
    [...this.visits.values()].some(({ wires }) => wires.watched.has(viewer));

  forget(visit: Visit): void {
    if (this.visits.get(visit.peer) === visit) this.visits.delete(visit.peer);
  }

  enter(peer: Peer, arrival: Arrival): Promise<void> {
    let visit = this.visits.get(peer);
    if (visit?.number !== arrival.visit) {
      visit?.close();
      visit = new Visit(arrival.visit, peer, this);
      this.visits.set(peer, visit);
      visit.begin();
    }
    return visit.enter(arrival);
  }

  /** The seat may be one that is held, if the gateway first asked an earlier owner. */
  async leave(peer: Peer, stay: number, account: number, player: number | undefined): Promise<boolean> {
    const held = this.seating.seats.get(account);
    const isTheirs = player !== undefined && held?.player === player && !held.session;
    const seat = this.visits.get(peer)?.seatOf(stay) ?? (isTheirs ? held : undefined);
    return !seat || this.seating.vacate(seat, LEFT);
  }

  hold(peer: Peer, stay: number, ms: number): void {
    const seat = this.visits.get(peer)?.seatOf(stay);
    if (seat?.player) this.seating.hold(seat, ms);
  }
}
