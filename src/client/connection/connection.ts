import { type Clock, every } from '../../base/clock.js';
import { PendingRequests } from '../../base/pending-requests.js';
import { ValueError } from '../../game/schema/values.js';
import { Duplex } from '../../link/duplex.js';
import type { Message } from '../../link/inbox.js';
import type { LinkMaker } from '../../link/link-maker.js';
import type { Socket } from '../../link/socket.js';
import { WireError } from '../../wire/codecs/bits.js';
import { MAX_MESSAGE_BYTES } from '../../wire/messages/input.js';
import { Close, type Commands, type ServerMessage } from '../../wire/messages/lobby.js';
import { MAX_WHOLE_BYTES, PIECE, Pieces } from '../../wire/messages/pieces.js';
import { failure, TickwellError } from '../error.js';
import type { Stats } from '../session/session.js';
import type { OpenSocket } from './socket.js';

export type Notice = Exclude<ServerMessage, { type: 'reply' | 'failure' }>;

export interface ConnectionDeps {
  readonly openSocket: OpenSocket;
  readonly clock: Clock;
  readonly links?: LinkMaker;
}

export interface ConnectionListener {
  notice(notice: Notice): void;
  binary(message: Uint8Array): void;
  /** Part of a long message has come. */
  progress(received: number, total: number): void;
  /** With `final`, the server has said that coming back is no use. */
  lost(reason: string, final: boolean): void;
}

/** The server is pinged after one such period of silence, and given up after two more. */
const SILENCE_CHECK_MS = 2000;
/** The pause before a link is tried again. It doubles each time. */
const LINK_RETRY_MS = 5000;
/** Once the socket has broken, how long the link has to show that the server is still there. */
const LINK_GRACE_MS = 1000;

/** One connection to a server: commands and their replies, the move to a link, and a watch on whether it is alive. */
export class Connection {
  readonly #commands = new PendingRequests();
  private readonly duplex: Duplex;
  /** Why it closed, if it has. */
  #closing: TickwellError | undefined;
  readonly #pieces = new Pieces();
  /** Checks are counted rather than time, since a hidden tab runs its timers seldom. */
  #silentChecks = 0;
  /** The checks since this end last sent anything. */
  #quietChecks = 0;
  #newestAcked = -1;
  readonly #stopChecking: () => void;
  #linkTries = 0;
  #cancelLinkRetry: (() => void) | undefined;
  #roundTripMs = 0;
  #pingedAt = -Infinity;

  static async open(deps: ConnectionDeps, listener: ConnectionListener): Promise<Connection> {
    // A socket is silent until the turn after the one in which it opened.
    const socket = await deps.openSocket({
      receive(message) {
        // Even a message that the link has brought already, or that waits for another, shows that the server is there.
        connection.#silentChecks = 0;
        connection.duplex.fromSocket(message);
      },
      closed(code, reason) {
        connection.duplex.socketClosed(code, reason);
        connection.duplex.link?.requireAnswerWithin(LINK_GRACE_MS);
      },
    });
    const connection: Connection = new Connection(socket, deps, listener);
    return connection;
  }
  readonly #deps: ConnectionDeps;
  readonly #listener: ConnectionListener;

  private constructor(socket: Socket, deps: ConnectionDeps, listener: ConnectionListener) {
    this.#deps = deps;
    this.#listener = listener;
    this.duplex = new Duplex(socket, deps.clock, {
      message: (message) => this.#receive(message),
      closed: (code, reason) => this.lose(reason, code === Close.refused),
      // Thrown as uncaught, it would end a Node program that can resume.
      failed: (error) => console.error(error),
      linkLost: () => this.#retryLink(),
    });
    this.#stopChecking = every(deps.clock, SILENCE_CHECK_MS, () => this.#check());
  }

  /** A link measures its own round trip. On the socket, a ping does, for as long as someone looks. */
  get stats(): Stats {
    const { link, usesLink, bytesSent, bytesReceived } = this.duplex;
    const path = usesLink ? link?.outbox.path : undefined;
    if (!path && this.#deps.clock.now() - this.#pingedAt > 1000) this.#ping();
    return {
      link: (path && this.#deps.links?.kind) ?? 'websocket',
      roundTripMs: path?.roundTripMs ?? this.#roundTripMs,
      loss: path?.loss ?? 0,
      bytesSent,
      bytesReceived,
    };
  }

  ask<Name extends keyof Commands>(command: Name, args: Commands[Name][0]): Promise<Commands[Name][1]> {
    const askedAt = this.#deps.clock.now();
    const send = (id: number): void => {
      if (this.#closing) throw this.#closing;
      const text = JSON.stringify({ id, command, ...args });
      // The server would close the connection, and the seat would go with it.
      if (new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES)
        throw new TickwellError('bad-request', `A command may take at most ${MAX_MESSAGE_BYTES} bytes`);
      this.send(text);
    };
    return this.#commands.ask(send, () => {
      const sample = this.#deps.clock.now() - askedAt;
      if (command === 'hello') this.#roundTripMs = sample;
      else if (command === 'ping') this.#roundTripMs += (sample - this.#roundTripMs) / 4;
    });
  }

  send(message: Message): void {
    this.#quietChecks = 0;
    this.duplex.send(message);
  }

  /** Starts the move to a link, if it has not been started. A session that is in no world has no use for one. */
  wantLink(): void {
    if (!this.#linkTries) void this.#tryLink();
  }

  async #tryLink(): Promise<void> {
    const { links, clock } = this.#deps;
    this.#linkTries++;
    if (!links) return;
    try {
      const settings = { clock, eager: true, maxMessageBytes: MAX_WHOLE_BYTES };
      this.duplex.adopt(await links.make((command, args) => this.ask(command, args), settings));
    } catch (error) {
      // Play goes on over the socket.
      if ((error as TickwellError).code !== 'no-link') this.#retryLink();
    }
  }

  #retryLink(): void {
    if (this.#closing) return;
    this.#cancelLinkRetry = this.#deps.clock.after(LINK_RETRY_MS * 2 ** Math.min(6, this.#linkTries - 1), () =>
      this.#tryLink(),
    );
  }

  /** Only `Close.normal` gives up a seat. */
  close(code: number = Close.normal, reason = 'The session was closed', final = true): void {
    const closing = (this.#closing ??= failure('disconnected', reason, !final));
    this.duplex.close(code, reason);
    this.#stopChecking();
    this.#cancelLinkRetry?.();
    this.#commands.rejectAll(() => closing);
  }

  lose(cause?: string, final = false): void {
    const reason = cause || 'The connection was lost';
    if (this.#closing) return;
    this.close(Close.broken, reason, final);
    this.#listener.lost(reason, final);
  }

  #ping(): void {
    this.#pingedAt = this.#deps.clock.now();
    this.ask('ping', {}).catch(() => {});
  }

  #check(): void {
    // A link's keep-alives are no messages, but their acks show as well that the server is there.
    const acked = this.duplex.link?.outbox.newestAcked ?? -1;
    if (acked > this.#newestAcked) this.#silentChecks = 0;
    this.#newestAcked = acked;
    // On a slow line the server's own ping waits behind all that it has sent, so it must hear from this end unasked.
    const isQuiet = ++this.#quietChecks > 1 && this.#silentChecks === 0 && !this.duplex.usesLink;
    if (++this.#silentChecks > 3) this.lose('The server has stopped answering');
    else if (this.#silentChecks === 2 || isQuiet) this.#ping();
  }

  #receive(arrived: Message): void {
    const pieces = this.#pieces;
    this.#silentChecks = 0;
    try {
      const isPiece = typeof arrived !== 'string' && (arrived[0] & ~1) === PIECE;
      const message = isPiece ? pieces.add(arrived) : arrived;
      if (message === undefined) return this.#listener.progress(pieces.received, pieces.total);
      if (typeof message !== 'string') return this.#listener.binary(message);
      const parsed: ServerMessage = JSON.parse(message);
      if (parsed.type !== 'reply' && parsed.type !== 'failure') return this.#listener.notice(parsed);
      if (parsed.type === 'reply') this.#commands.resolve(parsed.id, parsed.result);
      else this.#commands.reject(parsed.id, new TickwellError(parsed.failure.code, parsed.failure.message));
    } catch (error) {
      if (!(error instanceof WireError || error instanceof ValueError || error instanceof SyntaxError)) throw error;
      // Unlike a server, a client comes back, since a fresh view may mend it.
      this.lose(`The server sent a malformed message: ${error.message}`);
    }
  }
}
