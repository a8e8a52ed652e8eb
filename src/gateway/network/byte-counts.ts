import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';

export interface ByteCounts {
  received: number;
  sent: number;
}

type Stream = 'tcp' | 'websocket';
export type Transport = Stream | 'udp' | 'webrtc';

/** Whoever writes straight to a stream's descriptor, which the stream's own count leaves out. */
export const directWriters = new WeakMap<Duplex, { readonly bytesWritten: number }>();

function addBytes(counts: ByteCounts, socket: Socket): void {
  counts.received += socket.bytesRead;
  counts.sent += (socket.bytesWritten ?? 0) + (directWriters.get(socket)?.bytesWritten ?? 0);
}

/** Counts the bytes of play. Streams keep counts of their own, which are read only when someone asks. */
export class ByteCounter {
  readonly udp: ByteCounts = { received: 0, sent: 0 };
  readonly webrtc: ByteCounts = { received: 0, sent: 0 };
  private readonly ofClosed = { tcp: { received: 0, sent: 0 }, websocket: { received: 0, sent: 0 } };
  private readonly open = new Map<Socket, Stream>();

  watch(socket: Socket, stream: Stream): void {
    if (socket.closed) return;
    this.open.set(socket, stream);
    socket.once('close', () => {
      this.open.delete(socket);
      addBytes(this.ofClosed[stream], socket);
    });
  }

  /** Since the start, without the headers of IP, TCP, UDP, TLS or a data channel. */
  totals(): Record<Transport, ByteCounts> {
    const totals = structuredClone({ ...this.ofClosed, udp: this.udp, webrtc: this.webrtc });
    for (const [socket, stream] of this.open) addBytes(totals[stream], socket);
    return totals;
  }
}
