import type { EventEmitter } from 'node:events';
import { every } from '../base/clock.js';
import { UDP_READER } from '../base/package-paths.js';
import { ClientLog } from '../gateway/adapter/client-log.js';
import { UdpSocket } from '../gateway/datagram/udp-socket.js';
import type { WebRtcPort } from '../gateway/datagram/webrtc-links.js';
import type { GatewayDeps } from '../gateway/deps.js';
import { ORIGIN_REFUSED } from '../gateway/http/origins.js';
import { BusyMeter } from '../gateway/network/busy-meter.js';
import { ConnectionLimits } from '../gateway/network/connection-limits.js';
import { type Address, addressName } from '../gateway/network/udp-address.js';
import type { PracticeChoice } from '../gateway/text/player.js';
import { TcpGateway } from '../gateway/text/tcp-server.js';
import { UdpGateway } from '../gateway/text/udp-binding.js';
import { refuseUpgrade } from '../gateway/websocket/refuse-upgrade.js';
import { WebSocketRoutes } from '../gateway/websocket/routes.js';
import { LINK_BYTE } from '../link/node/encryption.js';
import type { DevTools } from './dev-hooks.js';
import { type Listeners, onConnection } from './listen/listeners.js';
import type { GatewayStats } from './monitoring/stats.js';
import { openSdkSockets } from './sdk-sockets.js';
import type { Settings } from './settings/settings.js';
import type { SocketWorkers } from './socket-worker/pool.js';

const METER_MS = 500;

export interface Gateways {
  readonly connectionLimits: ConnectionLimits;
  stats(): GatewayStats;
  /** They come back, here or through another gateway. */
  sendSdkClientsAway(): void;
  close(): Promise<void>;
}

export interface GatewayParts {
  readonly listeners: Omit<Listeners, 'http'> & { readonly http: EventEmitter };
  /** With socket workers, they have the SDK's sockets and the port of WebRTC. */
  readonly workers: SocketWorkers | undefined;
  readonly webrtcPort: WebRtcPort | undefined;
  readonly practice: PracticeChoice;
  readonly devTools: DevTools | undefined;
}

/** Lets clients in on every wire. */
export function openGateways(parts: GatewayParts, settings: Settings, deps: GatewayDeps): Gateways {
  const { listeners, workers, webrtcPort, practice, devTools } = parts;
  const { clock, log, limits } = deps;
  const { address, port } = listeners;
  const meter = settings.shedLoad && !workers ? new BusyMeter() : undefined;
  const stopMetering = meter && every(clock, METER_MS, () => meter.read());
  const own = { socket: listeners.udp, address, port };
  const sockets = openSdkSockets({ ...settings, udp: own, webrtcPort, isBusy: meter?.isBusy }, deps);
  const { network, traffic, websocket, sdk, udpLinks } = sockets;
  const udp = new UdpGateway(sockets.sendDatagram, settings.bareIds, clock, limits.max.maxDatagramBytes);
  const tcp = new TcpGateway(udp, practice, deps);

  const udpLog = new ClientLog(deps);
  const receiveDatagram = (datagram: Buffer, from: Address): void => {
    // An address that a text session has bound may send any junk, and its game decides what to make of it.
    if (udpLinks.has(datagram) || (datagram[0] === LINK_BYTE && !udp.isBound(from)))
      return sockets.receiveLinkDatagram(datagram, from);
    network.incoming.datagram(datagram.length, () => {
      traffic.udp.received += datagram.length;
      try {
        udp.receive(datagram, from);
      } catch (error) {
        udpLog.fault(`[UDP] ${addressName(from)}`, error);
      }
    });
  };
  // A thread that bound the port after a worker had would take that worker's datagrams.
  const udpSocket = new UdpSocket(listeners.udp, workers ? undefined : UDP_READER, deps, receiveDatagram);
  workers?.onDatagram(receiveDatagram);
  const connectionLimits = new ConnectionLimits(limits, deps.addresses);
  const routes = new WebSocketRoutes({ websocket, sdk, workers: workers?.pool, connectionLimits }, deps);
  connectionLimits.watch(listeners.tcp, 'text');
  connectionLimits.watch(listeners.http, 'http');
  onConnection(listeners.tcp, (socket) => traffic.watch(socket, 'tcp'));
  listeners.http.on('upgrade', (_request, stream) => traffic.watch(stream, 'websocket'));
  onConnection(listeners.tcp, (socket) => void tcp.serve(socket, connectionLimits.limitHitBy(socket)));
  listeners.http.on('upgrade', (request, stream, head) => {
    const hit = connectionLimits.limitHitByUpgrade(request);
    if (settings.role === 'host') refuseUpgrade(stream, 404, 'This node is only a host. Connect to a gateway');
    else if (!deps.origins.admits(request)) refuseUpgrade(stream, 403, ORIGIN_REFUSED);
    else if (hit) websocket.turnAway({ request, stream, head, from: deps.addresses.ofRequest(request) }, hit.message);
    else if (!devTools?.upgrade(request, stream, head)) routes.upgrade(request, stream, head);
  });
  if (settings.lag || settings.loss) {
    log.warn(
      `A bad network is simulated: ${settings.lag} ms more round trip, and ${+(settings.loss * 100).toFixed(2)}% loss each way`,
    );
  }

  return {
    connectionLimits,
    stats() {
      const total = sockets.stats();
      const sessions = { tcp: 0, websocket: 0, udp: 0, webrtc: 0 };
      workers?.pool.addStatsTo(total);
      for (const { client } of deps.sessions) {
        const way = client.wire;
        if (way) sessions[way === 'text' ? 'tcp' : way === 'adapter' ? 'websocket' : way]++;
      }
      return {
        sessions,
        bytes: total.bytes,
        loss: total.loss / Math.max(1, total.links),
        dropped: total.dropped,
        workers: workers?.pool.stats() ?? [],
        workerRestarts: workers?.pool.restarts ?? 0,
      };
    },
    sendSdkClientsAway() {
      sdk.close();
      workers?.pool.tellAll({ type: 'sendAway' });
    },
    async close() {
      stopMetering?.();
      connectionLimits.close();
      tcp.close();
      await Promise.all([sockets.close(), udpSocket.close(), workers?.pool.close()]);
    },
  };
}
