import type { EventEmitter } from 'node:events';
import type { IncomingMessage, RequestListener } from 'node:http';
import type { Socket } from 'node:net';
import { Counts } from '../../lobby/limits/counts.js';
import type { ClientAddress, LimitHit, Limits } from '../../lobby/limits/limits.js';
import type { ClientAddresses } from './client-address.js';
import { refuseRequest } from './http-refusal.js';

/** A connection that is turned away has this long to be told why. */
export const TELLING_MS = 2000;
/** While this many are being told, further ones are closed without a word. */
const MAX_BEING_TOLD = 256;

interface Arrival {
  readonly hit?: LimitHit;
  /** Whether it counts for an address. A proxy's connection does not, until it says whose it is. */
  readonly hasAddress?: boolean;
}

/** What a connection counts for, until its socket and all who keep its place have ended. */
interface Place {
  holders: number;
  readonly frees: (() => void)[];
}

function release(place: Place): void {
  if (!--place.holders) for (const free of place.frees) free();
}

/** The same for a TLS socket as for the socket under it. */
const nameOf = ({ localAddress, localPort, remoteAddress, remotePort }: Socket): string =>
  `${localAddress} ${localPort} ${remoteAddress} ${remotePort}`;

/**
 * What is answered even on a connection that is one too many. A browser fetches scripts and styles on further
 * connections, and without them a page that was let in stays blank. And a server that is full must not look dead.
 */
const isAlwaysAnswered = ({ method, url = '' }: IncomingMessage): boolean =>
  (method === 'GET' || method === 'HEAD') && /(\.js|\.css|^\/healthz|^\/metrics)$/.test(url.split('?')[0]);

/** Counts connections from the moment that they are accepted, and HTTP requests, and says which are too many. */
export class ConnectionLimits {
  private readonly arrivals = new Map<string, Arrival>();
  private readonly byAddress = new Counts();
  private readonly places = new Map<string, Place>();
  private admitted = 0;
  private readonly beingTold = new Set<Socket>();

  constructor(
    private readonly limits: Limits,
    private readonly addresses: ClientAddresses,
  ) {}

  /** Must come before any listener that asks about a connection. Only in HTTP does a proxy say who its client is. */
  watch(server: EventEmitter, speaks: 'http' | 'text'): void {
    server.on('connection', (socket: Socket) => {
      const from = this.addresses.ofSocket(socket);
      this.arrive(socket, speaks === 'http' && this.addresses.isProxy(from.ip) ? undefined : from);
    });
    for (const event of ['connection', 'secureConnection'])
      server.on(event, (socket: Socket) => socket.on('error', (error) => this.noteTimeout(error, socket)));
  }

  /** Why a connection is to be turned away, if it is. */
  limitHitBy(socket: Socket): LimitHit | undefined {
    return this.arrivals.get(nameOf(socket))?.hit;
  }

  /** The same for a WebSocket, which may have come through a proxy, or through a server that is not watched. */
  limitHitByUpgrade(request: IncomingMessage): LimitHit | undefined {
    const { socket } = request;
    const arrival = this.arrivals.get(nameOf(socket));
    if (arrival?.hit || arrival?.hasAddress) return arrival.hit;
    const from = this.addresses.ofRequest(request);
    const hit = arrival ? this.admitAddress(socket, from) : this.admit(socket, from);
    if (hit) this.closeSoon(socket);
    return hit;
  }

  /** Puts a listener behind the limits on requests, and on how long an answer may go unread. */
  guard(listener: RequestListener): RequestListener {
    const { limits } = this;
    return (request, response) => {
      const { socket } = request;
      const from = this.addresses.ofRequest(request);
      const tooMany = this.limitHitBy(socket);
      const hit = (!isAlwaysAnswered(request) && tooMany) || limits.spend('addressCommandsPerSecond', from);
      if (hit) return refuseRequest(request, response, hit);
      if (tooMany) response.setHeader('Connection', 'close');
      response.setTimeout(limits.max.halfOpenSeconds * 1000, () => {
        if (!socket.writableLength) return;
        limits.count('halfOpenSeconds', from);
        socket.destroy();
      });
      return listener(request, response);
    };
  }

  /** Keeps a connection counted after its socket has closed, until the result is called. */
  keepPlace(socket: Socket): () => void {
    const place = this.places.get(nameOf(socket));
    if (!place) return () => {};
    place.holders++;
    return () => release(place);
  }

  private onLeaving(socket: Socket, free: () => void): void {
    const name = nameOf(socket);
    const known = this.places.get(name);
    // Sockets that were reset before they were accepted, and those on a pipe, all have one name.
    if (known && socket.remotePort) return void known.frees.push(free);
    const place = { holders: 1, frees: [free] };
    this.places.set(name, place);
    socket.once('close', () => {
      if (this.places.get(name) === place) this.places.delete(name);
      release(place);
    });
  }

  close(): void {
    for (const socket of this.beingTold) socket.destroy();
  }

  private noteTimeout({ code }: NodeJS.ErrnoException, socket: Socket): void {
    if (code === 'ERR_HTTP_REQUEST_TIMEOUT')
      this.limits.count('halfOpenSeconds', socket.remoteAddress ? this.addresses.ofSocket(socket) : undefined);
  }

  private arrive(socket: Socket, from: ClientAddress | undefined): void {
    const name = nameOf(socket);
    const arrival = { hit: this.admit(socket, from), hasAddress: this.limits.keyOf(from) !== undefined };
    this.arrivals.set(name, arrival);
    socket.once('close', () => this.arrivals.get(name) === arrival && this.arrivals.delete(name));
    if (arrival.hit) this.closeSoon(socket);
  }

  private admit(socket: Socket, from: ClientAddress | undefined): LimitHit | undefined {
    const { limits } = this;
    if (this.admitted >= limits.max.maxConnections) return limits.refuse('maxConnections', from);
    const hit = this.admitAddress(socket, from);
    if (hit) return hit;
    this.admitted++;
    this.onLeaving(socket, () => this.admitted--);
    return undefined;
  }

  private admitAddress(socket: Socket, from: ClientAddress | undefined): LimitHit | undefined {
    const { limits } = this;
    const key = limits.keyOf(from);
    if (key === undefined) return undefined;
    const hit =
      this.byAddress.of(key) >= limits.max.addressConnections
        ? limits.refuse('addressConnections', from)
        : limits.spend('addressCommandsPerSecond', from);
    if (!hit) this.onLeaving(socket, this.byAddress.add(key));
    return hit;
  }

  private closeSoon(socket: Socket): void {
    const cancel = this.limits.clock.after(TELLING_MS, () => socket.destroy());
    socket.once('close', () => {
      this.beingTold.delete(socket);
      cancel();
    });
    if (this.beingTold.add(socket).size > MAX_BEING_TOLD) socket.destroy();
  }
}
