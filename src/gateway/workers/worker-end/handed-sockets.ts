import { Socket, type SocketConstructorOpts } from 'node:net';
import { createServer, type Server as TlsServer } from 'node:tls';
import type { FastFrames } from '../../websocket/fast-frames.js';
import type { Admitted, FromSocket, HandedSocket, TlsSettings, ToSocket } from '../messages.js';

/** Every plain socket reads into this, so that a read makes no buffer. */
const buffer = new Uint8Array(2 ** 16);

export interface SocketsDeps {
  tell(message: FromSocket): void;
  /** Opens an SDK's WebSocket. */
  accept(id: number, stream: Socket, admitted: Admitted): FastFrames | undefined;
}

/** A secured socket does not lead back to the one beneath it, but has the same two ends. */
const endsOf = ({ localAddress, remoteAddress, remotePort }: Socket): string =>
  `${localAddress} ${remoteAddress} ${remotePort}`;

/** The sockets that the server has handed to a worker. */
export class HandedSockets {
  private readonly streams = new Map<number, Socket>();
  private readonly handshakes = new Map<string, number>();
  /** The connections that are no SDK's WebSocket, or not yet, each with what stops its tunnel. */
  private readonly tunnels = new Map<number, (() => void) | undefined>();
  private readonly tls: TlsServer | undefined;

  constructor(
    tls: TlsSettings | undefined,
    private readonly deps: SocketsDeps,
  ) {
    this.tls =
      tls &&
      createServer({ ...tls, ALPNProtocols: ['http/1.1'] }, (stream) => this.tunnel(stream)).on(
        'tlsClientError',
        (_error, stream) => stream.destroy(),
      );
  }

  get hasTunnels(): boolean {
    return this.tunnels.size > 0;
  }

  renew(tls: TlsSettings): void {
    this.tls?.setSecureContext(tls);
  }

  /** Takes a socket's handle, since only a socket that is made from one can be given a buffer to read into. */
  take({ id, admitted }: HandedSocket, handle: unknown): void {
    let frames: FastFrames | undefined;
    const callback = (length: number): boolean => {
      frames?.read(buffer, length);
      return true;
    };
    const options = admitted ? { handle, allowHalfOpen: true, onread: { buffer, callback } } : { handle };
    const stream = new Socket(options as SocketConstructorOpts).on('error', () => {});
    const ends = admitted ? '' : endsOf(stream);
    this.streams.set(id, stream);
    stream.once('close', () => {
      this.streams.delete(id);
      this.tunnels.delete(id);
      if (this.handshakes.get(ends) === id) this.handshakes.delete(ends);
      this.deps.tell({ type: 'released', id });
    });
    if (admitted) frames = this.deps.accept(id, stream, admitted);
    else {
      this.handshakes.set(ends, id);
      this.tunnels.set(id, undefined);
      this.tls?.emit('connection', stream);
    }
  }

  private tunnel(stream: Socket): void {
    const { tell } = this.deps;
    const id = this.handshakes.get(endsOf(stream));
    if (id === undefined) return void stream.destroy();
    const onEnd = (): void => tell({ type: 'ended', id });
    const onData = (data: Buffer): void => {
      stream.pause();
      tell({ type: 'data', id, data });
    };
    this.handshakes.delete(endsOf(stream));
    this.streams.set(id, stream);
    this.tunnels.set(id, () => stream.off('data', onData).off('end', onEnd).resume());
    stream
      .on('error', () => {})
      .on('data', onData)
      .on('end', onEnd)
      .pause();
    tell({ type: 'secured', id });
  }

  receive(message: ToSocket): void {
    const { id } = message;
    const stream = this.streams.get(id);
    const written = (): void => this.deps.tell({ type: 'written', id });
    if (!stream) return;
    if (message.type === 'destroy') stream.destroy();
    else if (message.type === 'write') stream.write(message.data, written);
    else if (message.type === 'end') stream.end(written);
    else if (message.type === 'upgrade') {
      this.tunnels.get(id)?.();
      this.tunnels.delete(id);
      this.deps.accept(id, stream, message.admitted);
    } else if (this.tunnels.has(id)) stream.resume();
  }
}
