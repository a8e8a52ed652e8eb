import { EventEmitter } from 'node:events';
import { type Clock, every } from '../../base/clock.js';
import { stackOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import { Refused } from '../../host/protocol/messages.js';
import { failureOf, LobbyError } from '../../lobby/errors.js';
import type { ListedNode } from '../membership/lease.js';
import type { Notes, Questions, RemoteError } from '../messages.js';
import type { Bus } from './nats.js';
import { endsOf, KEEP_ALIVE_MS, OrderedStream } from './ordered-stream.js';
import { Peer, type PeerParent } from './peer.js';

type Handler = (peer: Peer, ...rest: never[]) => unknown;

interface Events {
  up: [peer: Peer];
  down: [peer: Peer];
  /** A node that is not yet known has spoken. */
  stranger: [];
}

/** The nodes that the database lists, each with an ordered stream, and what this node does with their messages. */
export class Peers extends EventEmitter<Events> implements PeerParent {
  /** Absent while this node has no lease. */
  self: Peer | undefined;
  isClosed = false;
  readonly counts = { bytesSent: 0, bytesReceived: 0, repaired: 0 };
  private readonly byId = new Map<number, Peer>();
  private readonly notes = new Map<string, Handler>();
  private readonly questions = new Map<string, Handler>();
  private newestId = 0;
  private readonly stopChecking: () => void;

  constructor(
    private readonly bus: Bus,
    inbox: string,
    readonly clock: Clock,
    private readonly log: Log,
  ) {
    super();
    this.setMaxListeners(0);
    this.onQuestion('ping', () => {});
    bus.subscribe(inbox, (packet) => this.receive(packet));
    this.stopChecking = every(clock, KEEP_ALIVE_MS, () => {
      for (const { stream } of this.byId.values()) stream?.check();
    });
  }

  /** Oldest first, this node among them. */
  get all(): Peer[] {
    return [...this.byId.values()].sort((a, b) => a.id - b.id);
  }

  get others(): Peer[] {
    return this.all.filter((peer) => peer !== this.self);
  }

  onNote<Type extends keyof Notes>(type: Type, handler: (peer: Peer, ...rest: Notes[Type]) => void): void {
    this.notes.set(type, handler as unknown as Handler);
  }

  onQuestion<Type extends keyof Questions>(
    type: Type,
    handler: (peer: Peer, ...rest: Questions[Type][0]) => Questions[Type][1] | Promise<Questions[Type][1]>,
  ): void {
    this.questions.set(type, handler as unknown as Handler);
  }

  /** `own` is this node's id. One that has lost its lease comes back under another, and is a stranger to all. */
  update(own: number | undefined, members: readonly ListedNode[]): void {
    const listed = new Map(members.map(({ id, status }) => [id, status]));
    const isSame = own === this.self?.id;
    for (const peer of this.all) if (!isSame || !listed.has(peer.id)) this.remove(peer);
    if (own === undefined) return;
    const added: Peer[] = [];
    for (const [id, status] of listed) {
      const known = this.byId.get(id);
      if (known) known.status = status;
      else added.push(this.add(own, { id, status }));
    }
    for (const peer of added) {
      if (peer.stream) peer.stream.check();
      else this.emit('up', peer);
    }
  }

  private add(own: number, { id, status }: ListedNode): Peer {
    const peer = new Peer(id, status, this, id === own ? undefined : (other) => this.streamTo(other, own));
    this.byId.set(id, peer);
    this.newestId = Math.max(this.newestId, id);
    if (id === own) this.self = peer;
    return peer;
  }

  private streamTo(peer: Peer, own: number): OrderedStream {
    const { bus, counts, log } = this;
    const { id, status } = peer;
    return new OrderedStream({
      from: own,
      to: id,
      clock: this.clock,
      maxPacketBytes: () => bus.maxPacketBytes,
      publish(packet) {
        counts.bytesSent += packet.length;
        bus.publish(status.inbox, packet);
      },
      received: (message) => peer.receive(message),
      up: () => {
        log.info(`Node ${status.name} is in reach`);
        this.emit('up', peer);
      },
      down: () => {
        if (!this.isClosed) log.info(`Node ${status.name} ${this.byId.has(id) ? 'is out of reach' : 'is gone'}`);
        this.broke(peer);
      },
      repaired: () => counts.repaired++,
    });
  }

  private broke(peer: Peer): void {
    peer.broke();
    this.emit('down', peer);
  }

  private remove(peer: Peer): void {
    this.byId.delete(peer.id);
    peer.close();
    if (peer.stream) peer.stream.close();
    else {
      this.self = undefined;
      this.broke(peer);
    }
  }

  private receive(packet: Uint8Array): void {
    const ends = endsOf(packet);
    if (!ends || ends.to !== this.self?.id) return;
    this.counts.bytesReceived += packet.length;
    const stream = this.byId.get(ends.from)?.stream;
    if (ends.from > this.newestId) this.emit('stranger');
    try {
      stream?.receive(packet);
    } catch (error) {
      this.log.error('A message of the bus could not be read', stackOf(error));
    }
  }

  noted(peer: Peer, type: string, rest: unknown[]): void {
    try {
      this.notes.get(type)?.(peer, ...(rest as never[]));
    } catch (error) {
      this.log.error(`A message of node ${peer.status.name} failed`, stackOf(error));
    }
  }

  asked(peer: Peer, type: string, rest: unknown[]): unknown {
    const handler = this.questions.get(type);
    if (handler) return handler(peer, ...(rest as never[]));
    throw new LobbyError('protocol', `Node ${this.self?.status.name} runs an older Tickwell, which cannot do this`);
  }

  /** What lies behind a game's failure is logged here, and goes no further. */
  remoteErrorOf(error: unknown): RemoteError {
    const refusal = error instanceof LobbyError || error instanceof Refused ? error.refusal : undefined;
    return { ...failureOf(error, this.log), refusal: refusal && { cause: refusal.cause, message: refusal.message } };
  }

  close(): void {
    this.isClosed = true;
    this.stopChecking();
    this.removeAllListeners();
    this.update(undefined, []);
  }
}
