import { constants } from 'node:crypto';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import type { FastFrames } from '../../websocket/fast-frames.js';
import type { Admitted, FromSocket, HandedSocket, TlsSettings, ToSocket } from '../messages.js';

/** Every socket reads into this, so that a read makes no buffer. */
const buffer = new Uint8Array(2 ** 16);

type Internals = Record<symbol, unknown> & { _handle: { useUserBuffer(buffer: Uint8Array): void } };

/** Node ignores `onread` for a TLS socket that wraps another, so this gives it the two fields that the option sets. */
function copyOnRead(plain: Socket, secure: TLSSocket, callback: unknown): void {
  const [from, to] = [plain, secure] as unknown as Internals[];
  const keys = Object.getOwnPropertySymbols(from).filter((key) => from[key] === buffer || from[key] === callback);
  if (keys.length !== 2) return;
  for (const key of keys) to[key] = from[key];
  to._handle.useUserBuffer(buffer);
}

type Upgrade = (admitted: Admitted) => void;

export interface SocketsDeps {
  tell(message: FromSocket): void;
  /** Opens an SDK's WebSocket. */
  accept(id: number, stream: Socket, admitted: Admitted): FastFrames | undefined;
}

/** The sockets that the server has handed to a worker. */
export class HandedSockets {
  private readonly streams = new Map<number, Socket>();
  /** The connections that are no SDK's WebSocket, or not yet, each with what ends that state. */
  private readonly tunnels = new Map<number, Upgrade | undefined>();
  private secureContext: SecureContext | undefined;

  constructor(
    tls: TlsSettings | undefined,
    private readonly deps: SocketsDeps,
  ) {
    if (tls) this.renew(tls);
  }

  get hasTunnels(): boolean {
    return this.tunnels.size > 0;
  }

  renew(tls: TlsSettings): void {
    const secureOptions = constants.SSL_OP_NO_RENEGOTIATION;
    this.secureContext = createSecureContext({ ...tls, honorCipherOrder: true, secureOptions });
  }

  /** Takes a socket's handle, since only a socket that is made from one can be given a buffer to read into. */
  take({ id, admitted }: HandedSocket, handle: unknown): void {
    let frames: FastFrames | undefined;
    const callback = (length: number): boolean => {
      if (frames) frames.read(buffer, length);
      else stream.push(Buffer.copyBytesFrom(buffer, 0, length));
      return true;
    };
    const options = { handle, allowHalfOpen: !!admitted, onread: { buffer, callback } };
    const plain = new Socket(options as SocketConstructorOpts).on('error', () => {});
    const stream = admitted ? plain : this.secure(plain, callback);
    const upgrade: Upgrade = (given) => {
      frames = this.deps.accept(id, stream, given);
    };
    this.streams.set(id, stream);
    plain.once('close', () => {
      this.streams.delete(id);
      this.tunnels.delete(id);
      this.deps.tell({ type: 'released', id });
    });
    if (admitted) return upgrade(admitted);
    this.tunnels.set(id, undefined);
    stream.once('secure', () => this.tunnel(id, stream, upgrade));
  }

  private secure(plain: Socket, callback: unknown): Socket {
    const options = { isServer: true, secureContext: this.secureContext, ALPNProtocols: ['http/1.1'] };
    const stream = new TLSSocket(plain, options);
    copyOnRead(plain, stream, callback);
    // A TLS socket that no server made tells of a bad record only by this event.
    return stream.on('error', () => {}).on('_tlsError', () => stream.destroy());
  }

  private tunnel(id: number, stream: Socket, upgrade: Upgrade): void {
    const { tell } = this.deps;
    if (!this.tunnels.has(id)) return;
    const onEnd = (): void => tell({ type: 'ended', id });
    const onData = (data: Buffer): void => {
      stream.pause();
      tell({ type: 'data', id, data });
    };
    this.tunnels.set(id, (admitted) => {
      this.tunnels.delete(id);
      stream.off('data', onData).off('end', onEnd).resume();
      upgrade(admitted);
    });
    stream.on('data', onData).on('end', onEnd).pause();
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
    else if (message.type === 'upgrade') this.tunnels.get(id)?.(message.admitted);
    else if (this.tunnels.has(id)) stream.resume();
  }
}
