import type { Message } from '../../../link/inbox.js';
import type { WorldHandle } from '../../../supervisor/handles/world-handle.js';
import type { UdpGrant } from '../../../wire/messages/lobby.js';
import type { ConnectionSession, Place, SdkWire, SessionConnection } from '../../sdk/session-connection.js';
import type { FromConnection, ToConnection } from '../messages.js';
import type { MirroredWorld, Mirrors } from './mirrors.js';

export interface RemoteParent {
  readonly mirrors: Mirrors;
  tell(message: ToConnection): void;
  /** Settles with the worker's answer to the message that `ask` sends. */
  ask<Value>(ask: (asked: number) => void): Promise<Value>;
}

export interface RemoteSession extends ConnectionSession {
  /** A one-off input that passed through this process went no further. */
  dropped(input: Uint8Array, reason: string): void;
}

/** Stands in for an SDK connection that a socket worker has. */
export class RemoteConnection implements SessionConnection {
  wire: SdkWire = 'websocket';
  player: number | undefined;
  readonly session: RemoteSession;
  private world: MirroredWorld | undefined;
  private measuredMs: number | undefined;
  private knownBacklog = 0;
  private isClosed = false;

  constructor(
    private readonly id: number,
    private readonly parent: RemoteParent,
    sessionOf: (connection: SessionConnection) => RemoteSession,
  ) {
    this.session = sessionOf(this);
  }

  receive(message: FromConnection): void {
    if (this.isClosed) return;
    if ('after' in message && message.after) this.world?.followWorker(message.after);
    if (message.type === 'command') this.session.command(message.json);
    else if (message.type === 'presence') this.session.presence(message.seat, message.connected);
    else if (message.type === 'closed') this.closed(message.dropped);
    else if (message.type === 'state') {
      this.wire = message.wire;
      this.knownBacklog = message.backlog;
      this.measuredMs = message.roundTripMs ?? this.measuredMs;
    }
  }

  closed(dropped: boolean): void {
    this.isClosed = true;
    this.exit();
    this.session.closed(dropped);
  }

  /** What a session says of a world must not overtake that world's frames, which come by another pipe. */
  private tell(message: ToConnection): void {
    if (this.isClosed) return;
    this.world?.followFrames();
    this.parent.tell(message);
  }

  roundTripMs(): number | undefined {
    this.tell({ type: 'measure', id: this.id });
    return this.measuredMs;
  }

  send(message: Message): void {
    this.tell({ type: 'send', id: this.id, message });
  }

  /** As of the worker's last status. */
  backlog(): number {
    return this.knownBacklog;
  }

  close(code: number, reason: string): void {
    this.tell({ type: 'close', id: this.id, code, reason });
  }

  sendInPieces(): void {
    this.tell({ type: 'sendInPieces', id: this.id });
  }

  grantUdp(): Promise<UdpGrant> {
    return this.parent.ask((asked) => this.parent.tell({ type: 'link', id: this.id, asked }));
  }

  answerWebRtc(offer: string): Promise<string> {
    return this.parent.ask((asked) => this.parent.tell({ type: 'link', id: this.id, asked, offer }));
  }

  enter(handle: WorldHandle, place: Place): void {
    this.exit();
    if (this.isClosed) return;
    const world = this.parent.mirrors.add(handle, this);
    this.world = world;
    this.player = place.player;
    this.tell({ type: 'enter', id: this.id, world: world.id, place, after: world.flushHost() });
  }

  exit(): void {
    if (!this.world) return;
    this.tell({ type: 'exit', id: this.id });
    this.parent.mirrors.remove(this.world, this);
    this.world = undefined;
  }
}
