import { messageOf } from '../../../base/errors.js';
import type { Socket, SocketListener } from '../../../link/socket.js';
import { Close } from '../../../wire/messages/lobby.js';
import type { Peer, SdkConnection } from '../../sdk/connection.js';
import type { SdkConnections } from '../../sdk/connections.js';
import type { ConnectionSession, SdkWire } from '../../sdk/session-connection.js';
import type { FromWorker, ToConnection } from '../messages.js';
import type { WorkerWorld, WorkerWorlds } from './worker-worlds.js';

interface Parent {
  tell(message: FromWorker): void;
  remove(client: Client): void;
}

/** Stands in for the session of a connection, which is in the server's own process. */
class Client implements ConnectionSession {
  world: WorkerWorld | undefined;
  /** What the server was last told. */
  private wire: SdkWire = 'websocket';
  private backlog = 0;
  private wantsMeasure = false;

  constructor(
    readonly id: number,
    readonly connection: SdkConnection,
    private readonly parent: Parent,
  ) {}

  command(json: string): void {
    this.parent.tell({ type: 'command', id: this.id, json, after: this.world?.flushInputs() });
  }

  presence(seat: number, connected: boolean): void {
    this.parent.tell({ type: 'presence', id: this.id, seat, connected });
  }

  moved(): void {
    this.tellChanges();
  }

  closed(dropped: boolean): void {
    this.parent.tell({ type: 'closed', id: this.id, dropped, after: this.world?.flushInputs() });
    this.parent.remove(this);
  }

  /** The answer to the ping that this sends is told with the next changes. */
  measure(): void {
    this.connection.roundTripMs();
    this.wantsMeasure = true;
  }

  tellChanges(): void {
    const { connection, id, wantsMeasure } = this;
    const { wire } = connection;
    const backlog = connection.backlog();
    if (wire === this.wire && backlog === this.backlog && !wantsMeasure) return;
    Object.assign(this, { wire, backlog, wantsMeasure: false });
    this.parent.tell({
      type: 'state',
      id,
      wire,
      backlog,
      roundTripMs: wantsMeasure ? connection.roundTripMs() : undefined,
    });
  }
}

/** A worker's SDK connections. Their commands go to the lobby, and its answers come back. */
export class WorkerConnections implements Parent {
  private readonly clients = new Map<number, Client>();
  private inWorlds = 0;

  constructor(
    private readonly sdk: SdkConnections,
    private readonly worlds: WorkerWorlds,
    readonly tell: Parent['tell'],
  ) {}

  get areAllInWorlds(): boolean {
    return this.inWorlds === this.clients.size;
  }

  open(id: number, socket: Socket, peer: Peer): SocketListener {
    this.tell({ type: 'opened', id });
    return this.sdk.open(socket, peer, (connection) => {
      const client = new Client(id, connection, this);
      this.clients.set(id, client);
      return client;
    });
  }

  remove(client: Client): void {
    this.setWorld(client, undefined);
    this.clients.delete(client.id);
  }

  private setWorld(client: Client, world: WorkerWorld | undefined): void {
    this.inWorlds += Number(!!world) - Number(!!client.world);
    client.world = world;
  }

  receive(message: ToConnection): void {
    const client = this.clients.get(message.id);
    if (message.type === 'link') return this.makeLink(client, message);
    if (!client) return;
    const { connection } = client;
    switch (message.type) {
      case 'send':
        return connection.send(message.message);
      case 'close':
        return connection.close(message.code, message.reason);
      case 'sendInPieces':
        return connection.sendInPieces();
      case 'measure':
        return client.measure();
      case 'exit':
        this.setWorld(client, undefined);
        return connection.exit();
      case 'enter': {
        const world = this.worlds.worlds.get(message.world) as WorkerWorld;
        this.setWorld(client, world);
        world.followServer(message.after);
        return connection.enter(world, message.place);
      }
    }
  }

  private makeLink(client: Client | undefined, { asked, offer }: ToConnection & { type: 'link' }): void {
    try {
      if (!client) throw new Error('The connection has ended');
      const value = offer === undefined ? client.connection.grantUdp() : client.connection.answerWebRtc(offer);
      this.tell({ type: 'answer', asked, value });
    } catch (error) {
      const { code = 'no-link' } = error as { code?: string };
      this.tell({ type: 'answer', asked, failure: { code, message: messageOf(error) } });
    }
  }

  tellChanges(): void {
    for (const client of this.clients.values()) client.tellChanges();
  }

  /** Has the clients in a world connect again. */
  strand(stranded: WorkerWorld): void {
    for (const { world, connection } of this.clients.values())
      if (world === stranded) connection.close(Close.broken, 'The way to the world has broken');
  }
}
