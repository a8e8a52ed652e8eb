import { type Clock, every } from '../base/clock.js';
import { WireError } from '../wire/codecs/bits.js';
import { Close } from '../wire/messages/lobby.js';
import type { Message } from './inbox.js';
import type { Link } from './link.js';
import { NUMBER_BYTES, readNumber, writeNumber } from './packet.js';
import type { Socket } from './socket.js';

/** The first byte of a message that gives the number of the next message on the same way. */
const MARKER = 0xfe;
/** A link that has had nothing acknowledged for this long beyond its round trip, with messages waiting, is doubted. */
const DOUBT_MS = 500;
const WATCH_MS = 250;
/** Messages that came over the link while some before them are still on their way over the socket. */
const MAX_EARLY_BYTES = 4 * 2 ** 20;

export const LOST_BETWEEN = 'A message was lost between the socket and the link';
export const malformed = (reason: string): string => `Malformed message: ${reason.replace(/\s+/g, ' ')}`;

export interface DuplexListener {
  /** Throws a `WireError` for a malformed message, which closes the connection for good. */
  message(message: Message): void;
  /** This end threw anything else. The connection then ends as broken, so the client resumes. */
  failed(error: unknown): void;
  /** The connection has ended, other than by a call of `close`. */
  closed(code: number, reason: string): void;
  /** A link has ended, and the socket carries on alone. */
  linkLost?(): void;
}

/** One way that messages travel, and the numbers of the next message to go and to come on it. */
interface Route {
  outgoing: number;
  incoming: number;
  send(message: Message): void;
}

const isMarker = (message: Message): message is Uint8Array => typeof message !== 'string' && message[0] === MARKER;

function marker(number: number): Uint8Array {
  const bytes = new Uint8Array(1 + NUMBER_BYTES);
  bytes[0] = MARKER;
  writeNumber(bytes, 1, number);
  return bytes;
}

/**
 * One connection over two ways: a socket, and a datagram link when there is one. Messages are numbered, so each is
 * delivered once and in order whichever way it takes, and the connection lives while either way does.
 */
export class Duplex {
  link: Link | undefined;
  bytesSent = 0;
  bytesReceived = 0;
  /** What the messages that wait for an earlier one count for. */
  earlyBytes = 0;
  #socket: Socket | undefined;
  readonly #bySocket: Route;
  #byLink: Route | undefined;
  /** While the link is in doubt, messages go both ways. */
  #doubting = false;
  #sent = 0;
  #received = 0;
  readonly #early = new Map<number, Message>();
  #stopWatching: (() => void) | undefined;
  #ended = false;
  readonly #clock: Clock;
  readonly #listener: DuplexListener;

  constructor(socket: Socket, clock: Clock, listener: DuplexListener) {
    this.#clock = clock;
    this.#listener = listener;
    this.#socket = socket;
    this.#bySocket = { outgoing: 0, incoming: 0, send: (message) => this.#socket?.send(message) };
  }

  /** Whether messages now go over the link. */
  get usesLink(): boolean {
    return this.#byLink !== undefined && !this.#doubting;
  }

  /** Whether messages may be given straight to the socket. `countSent` must hear of them before anything else is sent. */
  get isPlain(): boolean {
    return !this.#ended && !this.link && this.#bySocket.outgoing === this.#sent;
  }

  countSent(messages: number): void {
    this.#sent += messages;
    this.#bySocket.outgoing += messages;
  }

  /** Bytes must not change afterwards. */
  send(message: Message): void {
    if (this.#ended) return;
    this.bytesSent += message.length;
    const number = this.#sent++;
    if (!this.usesLink) this.#put(this.#bySocket, number, message);
    if (this.#byLink) this.#put(this.#byLink, number, message);
  }

  /** The bytes that wait to leave, or `Infinity` when a link has had them waiting for too long. */
  backlog(): number {
    if (!this.link || !this.#byLink) return this.#socket?.backlog() ?? 0;
    const { outbox } = this.link;
    return !this.#doubting && outbox.isLagging(this.#clock) ? Infinity : outbox.unsentBytes;
  }

  get unsentBytes(): number {
    return (this.#socket?.backlog() ?? 0) + (this.link?.outbox.unsentBytes ?? 0);
  }

  close(code: number, reason: string): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#stopWatching?.();
    this.#resendBySocket();
    this.#socket?.close(code, reason);
    // A close over the link could overtake the last messages, so a socket says it alone, unless this end is leaving:
    // then the seat must be freed even if the socket is dead and has not yet noticed.
    if (this.#socket && code !== Close.normal) this.link?.end(code, reason);
    else this.link?.close(code, reason);
  }

  /** Takes a link that is still opening. Messages move to it once it has. */
  adopt(link: Link, opened?: () => void): void {
    this.link?.close(Close.broken, 'Another link has taken its place');
    this.#dropLink();
    if (this.#ended) return link.close(Close.broken, 'The connection has ended');
    const route: Route = { outgoing: -1, incoming: 0, send: (message) => link.send(message) };
    this.link = link;
    link.listen({
      opened: () => {
        this.#byLink = route;
        opened?.();
        this.#stopWatching = every(this.#clock, WATCH_MS, () => this.#watch(link));
      },
      message: (message) => this.#arrived(route, message),
      failed: (error) => this.#fail(error),
      closed: (code, reason) => {
        if (this.link !== link || this.#ended) return;
        this.#dropLink();
        if (code === Close.broken && this.#socket) this.#listener.linkLost?.();
        else this.#end(code, reason);
      },
    });
  }

  fromSocket(message: Message): void {
    this.#arrived(this.#bySocket, message);
  }

  /** If the socket broke without a close, as when a phone changes networks, a link carries on. */
  socketClosed(code: number, reason: string): void {
    this.#socket = undefined;
    this.#doubting = false;
    if (code !== Close.abrupt || !this.#byLink || this.#early.size) this.#end(code, reason);
  }

  #end(code: number, reason: string): void {
    if (this.#ended) return;
    this.close(code, reason);
    this.#listener.closed(code, reason);
  }

  #fail(error: unknown): void {
    this.#listener.failed(error);
    this.#end(Close.broken, 'Internal error');
  }

  #put(route: Route, number: number, message: Message): void {
    if (route.outgoing !== number) route.send(marker(number));
    route.outgoing = number + 1;
    route.send(message);
  }

  #resendBySocket(): void {
    const unconfirmed = this.link?.outbox.undelivered().filter((message) => !isMarker(message)) ?? [];
    const first = this.#sent - unconfirmed.length;
    unconfirmed.forEach((message, i) => {
      if (first + i >= this.#bySocket.outgoing) this.#put(this.#bySocket, first + i, message);
    });
  }

  #watch({ outbox }: Link): void {
    const stuckMs = this.#clock.now() - outbox.stuckSince;
    this.#doubting = stuckMs > DOUBT_MS + outbox.path.roundTripMs && this.#socket !== undefined;
    if (this.#doubting) this.#resendBySocket();
  }

  #dropLink(): void {
    this.#stopWatching?.();
    this.#resendBySocket();
    this.link = undefined;
    this.#byLink = undefined;
    this.#doubting = false;
  }

  #arrived(route: Route, message: Message): void {
    if (this.#ended) return;
    try {
      if (isMarker(message)) {
        if (message.length !== 1 + NUMBER_BYTES) throw new WireError('A marker has the wrong length');
        route.incoming = readNumber(message, 1);
        return;
      }
      const number = route.incoming++;
      if (number === this.#received) this.#deliver(message);
      else if (number > this.#received && !this.#early.has(number)) this.#keepEarly(number, message);
    } catch (error) {
      if (error instanceof WireError) this.#end(Close.refused, malformed(error.message));
      else this.#fail(error);
    }
  }

  #keepEarly(number: number, message: Message): void {
    // A copy, since the bytes may be part of a far larger buffer, or of one that is used again.
    this.#early.set(number, typeof message === 'string' ? message : new Uint8Array(message));
    this.earlyBytes += message.length + 1200;
    if (!this.#socket || this.earlyBytes > MAX_EARLY_BYTES) this.#end(Close.broken, LOST_BETWEEN);
  }

  #deliver(first: Message): void {
    for (let message: Message | undefined = first; message !== undefined && !this.#ended; ) {
      this.#received++;
      this.bytesReceived += message.length;
      this.#listener.message(message);
      if (!this.earlyBytes) return;
      message = this.#early.get(this.#received);
      this.#early.delete(this.#received);
      if (!this.#early.size) this.earlyBytes = 0;
    }
  }
}
