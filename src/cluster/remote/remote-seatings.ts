import { failureAfter, LOST } from '../../lobby/seats/reasons.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import type { AfterFence, Notes, WorldNote } from '../messages.js';
import { RemoteSeating, type RemoteSeatingParent } from './remote-seating.js';
import type { Entry, WorldList } from './world-list.js';

/** The worlds that this node has sessions in. It passes on what their owners send, and drops what an earlier owner does. */
export class RemoteSeatings implements RemoteSeatingParent {
  private readonly byId = new Map<number, RemoteSeating>();
  /** By bundle, those that each owner has sent. */
  private readonly facts = new Map<Peer, Map<string, GameFacts>>();
  private lastNumber = 0;

  constructor(
    readonly peers: Peers,
    readonly list: WorldList,
  ) {
    list.on('moved', ({ id }) => this.byId.get(id)?.moved());
    list.on('ended', ({ id, isAsleep }, ending) => this.byId.get(id)?.ended(isAsleep ? LOST : failureAfter(ending)));
    peers.on('down', (peer) => this.facts.delete(peer));
    peers.onNote('running', (peer, id, fence, attachment, epoch) => {
      const known = this.facts.get(peer) ?? new Map<string, GameFacts>();
      this.facts.set(peer, epoch.facts ? known.set(epoch.bundle, epoch.facts) : known);
      this.current(peer, id, fence)?.running(peer, attachment, epoch, known.get(epoch.bundle) as GameFacts);
    });
    this.onNote('frame', ({ world }, frame, lastCallMs) => world?.framed(frame, lastCallMs));
    this.onNote('paused', ({ world }, reason) => world?.pause(reason));
    this.onNote('stoppedAwaiting', ({ world }) => world?.stopAwaitingPlayers());
    this.onNote('seated', (seating, ...rest) => seating.seated(...rest));
    this.onNote('unseated', (seating, ...rest) => seating.unseated(...rest));
    this.onNote('chat', (seating, message) => seating.chat(message));
    this.onNote('dropped', (seating, ...rest) => seating.dropped(...rest));
    this.onNote('refused', ({ world }, channel, reason) => world?.refused(channel, reason));
    this.onNote('output', ({ world }, channels, data) => {
      for (const link of channels) world?.reported({ type: 'output', world: 0, link, data });
    });
    this.onNote('reported', (seating, report) => {
      seating.world?.reported(report);
      seating.forgetIfEmpty();
    });
    peers.onQuestion('leaveEarlier', (peer, id, fence, seatRequest) =>
      this.current(peer, id, fence)?.leaveEarlier(seatRequest),
    );
    peers.onQuestion('pause', (peer, id, fence) => this.current(peer, id, fence)?.world?.suspend());
  }

  of(entry: Entry): RemoteSeating {
    const seating = this.byId.get(entry.id) ?? new RemoteSeating(entry, this);
    this.byId.set(entry.id, seating);
    return seating;
  }

  nextNumber(): number {
    return ++this.lastNumber;
  }

  forget(seating: RemoteSeating): void {
    if (this.byId.get(seating.entry.id) === seating) this.byId.delete(seating.entry.id);
  }

  private current(peer: Peer, id: number, fence: number): RemoteSeating | undefined {
    const seating = this.byId.get(id);
    return seating?.entry.owner === peer && seating.entry.fence === fence ? seating : undefined;
  }

  private onNote<Type extends WorldNote>(
    type: Type,
    handler: (seating: RemoteSeating, ...rest: AfterFence<Notes[Type]>) => void,
  ): void {
    this.peers.onNote(type, (peer, ...note) => {
      const [id, fence, ...rest] = note as unknown as [number, number, ...AfterFence<Notes[Type]>];
      const seating = this.current(peer, id, fence);
      if (seating) handler(seating, ...rest);
    });
  }
}
