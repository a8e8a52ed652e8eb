import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import { systemClock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import { type PoolDeps, WorkerPool } from '../../gateway/workers/lobby-end/worker-pool.js';
import { LIMIT_NAMES } from '../../lobby/limits/limit-table.js';
import type { Limits } from '../../lobby/limits/limits.js';
import type { Certificate } from '../listen/certificate.js';
import type { Listeners } from '../listen/listeners.js';
import type { Settings } from '../settings/settings.js';
import { startWorker } from './process.js';
import type { WorkerPorts } from './settings.js';

export interface SocketWorkers {
  readonly pool: WorkerPool;
  /** Hears what comes to the server's UDP port while a worker reads it, and is none of that worker's links'. */
  onDatagram(listener: PoolDeps['datagram']): void;
  /** New connections get this certificate. */
  renew(certificate: Certificate): void;
}

interface WorkerParts {
  readonly listeners: Listeners;
  readonly ports: readonly WorkerPorts[];
  readonly certificate: Certificate | undefined;
  readonly secret: string;
  readonly limits: Limits;
  readonly log: Log;
}

/** Builds the pool of socket workers, which `pool.open` starts. */
export function buildWorkers(settings: Settings, parts: WorkerParts): SocketWorkers {
  const { listeners, ports, certificate, secret, limits, log } = parts;
  const { http, address } = listeners;
  const { publicAddress, lag, loss, shedLoad, limitLoopback } = settings;
  const maxima = Object.fromEntries(LIMIT_NAMES.map((name) => [name, settings[name]]));
  const shared = { secret, address, publicAddress, lag, loss, shedLoad, limits: { ...maxima, limitLoopback } };
  const ticketKeys = randomBytes(48);
  let tls = certificate && http instanceof TlsServer ? { ...certificate, ticketKeys } : undefined;
  let onDatagram: PoolDeps['datagram'] = () => {};
  const pool = new WorkerPool({
    size: ports.length,
    start: (place, id) => startWorker({ ...shared, id, ports: ports[place], tls }),
    limits,
    // The workers keep real time, whatever the server's clock.
    clock: systemClock,
    log,
    secured: (tunnel) => http.emit('secureConnection', tunnel),
    datagram: (data, from) => onDatagram(data, from),
  });
  if (tls) {
    // An open TLS connection cannot change processes, so the workers make the handshakes in place of the server.
    const [beginTls] = http.listeners('connection');
    http.off('connection', beginTls as () => void).on('connection', (socket: Socket) => pool.secure(socket));
  }
  return {
    pool,
    onDatagram(listener) {
      onDatagram = listener;
    },
    renew(next) {
      tls &&= { ...next, ticketKeys };
      if (tls) pool.tellAll({ type: 'certificate', tls });
    },
  };
}

/** One line for the log, which names the ports that a firewall must let through beside the server's own. */
export function describeWorkers(ports: readonly WorkerPorts[]): string {
  const further = ports.flatMap(({ udp, isShared, webrtc }, place) =>
    [isShared ? [] : udp, (place && webrtc) || []].flat(),
  );
  const workers = ports.length === 1 ? '1 socket worker' : `${ports.length} socket workers`;
  return further.length ? `${workers}, with links also on UDP ports ${further.join(', ')}` : workers;
}
