import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Clock } from '../../../base/clock.js';
import type { Log } from '../../../base/log.js';
import { PendingRequests } from '../../../base/pending-requests.js';
import { Pipe } from '../../../base/pipe.js';
import { unpack } from '../../../host/protocol/batch.js';
import { LobbyError } from '../../../lobby/errors.js';
import type { Address } from '../../network/udp-address.js';
import type { SessionConnection } from '../../sdk/session-connection.js';
import type { Admitted, FromWorker, HandedSocket, ToWorker, WorkerStatus } from '../messages.js';
import { Outbox } from '../outbox.js';
import { Mirrors, type MirrorsParent } from './mirrors.js';
import type { Relay } from './relay.js';
import { RemoteConnection, type RemoteParent, type RemoteSession } from './remote-connection.js';
import { Tunnel } from './tunnel.js';

/** A worker that leaves this much unread is ended. Its clients resume through another. */
const MAX_BACKLOG_BYTES = 256 * 2 ** 20;

/** A socket worker's process. */
export interface WorkerProcess {
  readonly pid: number | undefined;
  readonly stream: Duplex;
  /** The server must read no more from the socket, and keeps it open only to count it and to end it. */
  hand(message: HandedSocket, socket: Socket): void;
  kill(): void;
  /** Settles with how it ended. */
  readonly exited: Promise<string>;
}

export interface WorkerParent {
  readonly clock: Clock;
  readonly log: Log;
  readonly relay: Relay;
  secured(tunnel: Tunnel): void;
  datagram(data: Buffer, from: Address): void;
  status(worker: WorkerClient, status: WorkerStatus): void;
}

export type SessionOf = (connection: SessionConnection) => RemoteSession;

interface Handed {
  readonly socket: Socket;
  tunnel?: Tunnel;
  /** Until the WebSocket has opened. */
  sessionOf?: SessionOf;
}

/** The server's end of one socket worker. */
export class WorkerClient implements MirrorsParent, RemoteParent {
  readonly pipe: Pipe;
  readonly outbox: Outbox<ToWorker>;
  readonly relay: Relay;
  readonly mirrors: Mirrors = new Mirrors(this);
  /** Settles when all that the worker said has been taken, and its sessions have been told that it has gone. */
  readonly gone: Promise<void>;
  isGone = false;
  status: WorkerStatus | undefined;
  /** The checks since it was last heard. */
  silentChecks = 0;
  /** Why the server ended it, if it did. */
  killedFor: string | undefined;
  private readonly sockets = new Map<number, Handed>();
  private readonly connections = new Map<number, RemoteConnection>();
  private readonly requests = new PendingRequests();
  private lastSocket = 0;

  constructor(
    readonly id: number,
    readonly process: WorkerProcess,
    private readonly parent: WorkerParent,
  ) {
    let leave = (): void => {};
    this.gone = new Promise((resolve) => {
      leave = resolve;
    });
    this.relay = parent.relay;
    this.pipe = new Pipe(process.stream, parent.clock, {
      message: (parts) => this.receive(parts as (FromWorker | Uint8Array)[]),
      closed: () => {
        this.lose();
        leave();
      },
    });
    this.outbox = new Outbox(this.pipe, queueMicrotask);
  }

  get clients(): number {
    return Math.max(this.sockets.size, this.connections.size);
  }

  tell(message: ToWorker): void {
    this.outbox.add(message);
    if (this.pipe.backlog > MAX_BACKLOG_BYTES) this.kill('it fell too far behind, and was ended');
  }

  /** Sessions bound these, since each waits for one answer at a time. */
  ask<Value>(send: (asked: number) => void): Promise<Value> {
    return this.isGone ? Promise.reject(gone()) : this.requests.ask(send);
  }

  /** Gives the worker an SDK's WebSocket or, without `admitted`, a connection on which TLS has yet to begin. */
  hand(socket: Socket, admitted?: Admitted, sessionOf?: SessionOf): void {
    const id = ++this.lastSocket;
    this.sockets.set(id, { socket, sessionOf });
    socket.on('error', () => {}).once('close', () => this.sockets.delete(id) && this.tell({ type: 'destroy', id }));
    this.process.hand({ id, admitted }, socket);
  }

  /** If the tunnel is this worker's, it takes the connection over. */
  upgrade(tunnel: Tunnel, admitted: Admitted, sessionOf: SessionOf): boolean {
    const handed = this.sockets.get(tunnel.id);
    if (handed?.tunnel !== tunnel) return false;
    handed.sessionOf = sessionOf;
    tunnel.on('error', () => {}).setTimeout(0);
    this.tell({ type: 'upgrade', id: tunnel.id, admitted });
    return true;
  }

  private receive(parts: readonly (FromWorker | Uint8Array)[]): void {
    this.silentChecks = 0;
    for (const part of parts) {
      if (!(part instanceof Uint8Array)) this.take(part);
      else unpack(part, (world, player, input) => this.mirrors.get(world)?.input(player, input));
    }
  }

  private take(message: FromWorker): void {
    const { parent } = this;
    switch (message.type) {
      case 'opened':
        return this.open(message.id);
      case 'command':
      case 'presence':
      case 'state':
        return this.connections.get(message.id)?.receive(message);
      case 'closed':
        this.connections.get(message.id)?.receive(message);
        return void this.connections.delete(message.id);
      case 'secured':
        return this.secure(message.id);
      case 'data':
      case 'written':
      case 'ended':
        return this.sockets.get(message.id)?.tunnel?.receive(message);
      case 'released':
        this.sockets.get(message.id)?.socket.destroy();
        return void this.sockets.delete(message.id);
      case 'watch':
      case 'unwatch':
        return this.mirrors.get(message.world)?.watch(message);
      case 'lost':
        return this.mirrors.lost(message.host, message.batches);
      case 'datagram':
        return parent.datagram(Buffer.from(message.data), message.from);
      case 'answer':
        if (!message.failure) return this.requests.resolve(message.asked, message.value);
        return this.requests.reject(message.asked, new LobbyError(message.failure.code, message.failure.message));
      case 'log':
        return parent.log[message.level](message.text, message.detail);
      case 'status':
        this.status = message.status;
        parent.status(this, message.status);
        return this.requests.resolve(message.asked ?? 0, undefined);
    }
  }

  private open(id: number): void {
    const handed = this.sockets.get(id);
    if (!handed?.sessionOf) return this.tell({ type: 'destroy', id });
    this.connections.set(id, new RemoteConnection(id, this, handed.sessionOf));
    handed.sessionOf = undefined;
  }

  private secure(id: number): void {
    const handed = this.sockets.get(id);
    if (!handed) return this.tell({ type: 'destroy', id });
    handed.tunnel = new Tunnel(id, handed.socket, (message) => this.tell(message));
    this.parent.secured(handed.tunnel);
  }

  kill(reason: string): void {
    this.killedFor ??= reason;
    this.process.kill();
  }

  /** None of its clients meant to go, so their seats are held. */
  private lose(): void {
    this.isGone = true;
    this.process.kill();
    for (const { socket } of this.sockets.values()) socket.destroy();
    for (const connection of this.connections.values()) connection.closed(true);
    this.sockets.clear();
    this.connections.clear();
    this.requests.rejectAll(gone);
  }
}

const gone = (): LobbyError => new LobbyError('no-link', 'The connection has ended');
