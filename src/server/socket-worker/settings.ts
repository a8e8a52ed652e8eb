import type { TlsSettings } from '../../gateway/workers/messages.js';
import type { LimitSettings } from '../../lobby/limits/limits.js';

/** The descriptor of a worker's pipe to the server. Node's own channel, which carries sockets, comes before it. */
export const PIPE_FD = 4;

/** A worker's UDP ports. */
export interface WorkerPorts {
  readonly udp: number;
  /** Whether that is the server's own port, whose datagrams the worker then reads in its place. */
  readonly isShared: boolean;
  /** Absent when browsers stay on WebSocket. */
  readonly webrtc: number | undefined;
}

/** The first message that a socket worker is sent. */
export interface WorkerSettings {
  readonly id: number;
  readonly secret: string;
  readonly address: string;
  readonly ports: WorkerPorts;
  readonly publicAddress: string | undefined;
  readonly limits: LimitSettings;
  readonly lag: number;
  readonly loss: number;
  readonly shedLoad: boolean;
  readonly tls: TlsSettings | undefined;
}
