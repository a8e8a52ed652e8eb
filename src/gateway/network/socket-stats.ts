import type { DropCause } from '../datagram/drop-counts.js';
import type { ByteCounts, Transport } from './byte-counts.js';

/** One socket worker, as the metrics and the admin page show it. */
export interface WorkerStats {
  readonly pid: number | undefined;
  readonly clients: number;
  readonly busy: number;
  readonly lateMs: number;
  readonly cpuSeconds: number;
  readonly memoryBytes: number;
}

/** What the sockets of one or more processes have done since they started. */
export interface SocketStats {
  readonly bytes: Record<Transport, ByteCounts>;
  readonly dropped: Partial<Record<DropCause, number>>;
  /** The open datagram links, and the sum of their recent shares of loss. */
  links: number;
  loss: number;
}

const none = (): ByteCounts => ({ received: 0, sent: 0 });

export function noStats(): SocketStats {
  return { bytes: { tcp: none(), websocket: none(), udp: none(), webrtc: none() }, dropped: {}, links: 0, loss: 0 };
}

export function addStats(total: SocketStats, { bytes, dropped, links, loss }: SocketStats): void {
  for (const [wire, { received, sent }] of Object.entries(bytes) as [Transport, ByteCounts][]) {
    total.bytes[wire].received += received;
    total.bytes[wire].sent += sent;
  }
  for (const [cause, count] of Object.entries(dropped) as [DropCause, number][])
    total.dropped[cause] = (total.dropped[cause] ?? 0) + count;
  total.links += links;
  total.loss += loss;
}
