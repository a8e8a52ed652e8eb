import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { FromSocket, ToSocket } from '../messages.js';

/** A TLS connection that a worker decrypts, as a socket for the HTTP server. One chunk at a time is under way each way. */
export class Tunnel extends Duplex {
  readonly encrypted = true;
  readonly localAddress: string | undefined;
  readonly localPort: number | undefined;
  readonly remoteAddress: string | undefined;
  readonly remotePort: number | undefined;
  bytesRead = 0;
  bytesWritten = 0;
  private written: (() => void) | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly id: number,
    /** The connection beneath it, whose handle the worker has. It closes with the tunnel, and the tunnel with it. */
    readonly raw: Socket,
    private readonly tell: (message: ToSocket) => void,
  ) {
    super({ allowHalfOpen: false });
    ({
      localAddress: this.localAddress,
      localPort: this.localPort,
      remoteAddress: this.remoteAddress,
      remotePort: this.remotePort,
    } = raw);
    raw.once('close', () => this.destroy());
  }

  receive(message: FromSocket): void {
    this.idleTimer?.refresh();
    if (message.type === 'data') {
      this.bytesRead += message.data.length;
      this.push(message.data);
    } else if (message.type === 'ended') this.push(null);
    else if (message.type === 'written') this.written?.();
  }

  override _read(): void {
    this.tell({ type: 'read', id: this.id });
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const data = Buffer.concat(chunks.map(({ chunk }) => chunk));
    this.bytesWritten += data.length;
    this.written = done;
    this.tell({ type: 'write', id: this.id, data });
  }

  override _final(done: () => void): void {
    this.written = done;
    this.tell({ type: 'end', id: this.id });
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.idleTimer);
    this.raw.destroy();
    done(error);
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  setTimeout(ms: number): this {
    clearTimeout(this.idleTimer);
    this.idleTimer = ms ? setTimeout(() => this.emit('timeout'), ms).unref() : undefined;
    return this;
  }
}
