import { once } from 'node:events';
import { messageOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import { udpSocketFor } from '../../gateway/datagram/udp-socket.js';
import { holdWebRtcPort } from '../listen/webrtc-library.js';
import type { SocketOptions } from '../sdk-sockets.js';
import type { WorkerSettings } from './settings.js';

/** Binds a worker's UDP ports. Without one, its clients stay on WebSocket. */
export async function bindPorts(
  { address, ports, publicAddress }: WorkerSettings,
  log: Log,
): Promise<Pick<SocketOptions, 'udp' | 'webrtcPort'>> {
  const socket = udpSocketFor(address);
  const udp = await Promise.all([once(socket, 'listening'), socket.bind(ports.udp, address)]).then(
    () => ({ socket, address, port: ports.udp }),
    (error) => void log.warn(`A socket worker offers no links over UDP until the server restarts. ${messageOf(error)}`),
  );
  socket.on('error', (error) => log.error(`A listener failed: ${error.message}`));
  if (ports.webrtc === undefined) return { udp, webrtcPort: undefined };
  return { udp, webrtcPort: await holdWebRtcPort({ address, port: ports.webrtc, publicAddress }, log.warn) };
}
