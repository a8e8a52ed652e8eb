import type { EventEmitter } from 'node:events';
import { UDP_READER } from '../base/package-paths.js';
import { ClientLog } from '../gateway/adapter/client-log.js';
import { DropCounts } from '../gateway/datagram/drop-counts.js';
import { UdpLinks } from '../gateway/datagram/udp-links.js';
import { UdpSocket } from '../gateway/datagram/udp-socket.js';
import { WebRtcLinks, type WebRtcPort } from '../gateway/datagram/webrtc-links.js';
import type { GatewayDeps } from '../gateway/deps.js';
import { ORIGIN_REFUSED } from '../gateway/http/origins.js';
import { ByteCounter } from '../gateway/network/byte-counts.js';
import { ConnectionLimits } from '../gateway/network/connection-limits.js';
import { simulatedNetwork } from '../gateway/network/simulated-network.js';
import { type Address, addressName } from '../gateway/network/udp-address.js';
import { SdkConnections } from '../gateway/sdk/connections.js';
import type { PracticeChoice } from '../gateway/text/player.js';
import { TcpGateway } from '../gateway/text/tcp-server.js';
import { UdpGateway } from '../gateway/text/udp-binding.js';
import { refuseUpgrade } from '../gateway/websocket/refuse-upgrade.js';
import { WebSocketRoutes } from '../gateway/websocket/routes.js';
import { WebSocketGateway } from '../gateway/websocket/server.js';
import { LINK_BYTE } from '../link/node/encryption.js';
import type { DevTools } from './dev-hooks.js';
import { type Listeners, onConnection } from './listen/listeners.js';
import type { GatewayStats } from './monitoring/stats.js';
import type { Settings } from './settings/settings.js';

/** Datagrams that the system has not yet taken. Past this, further ones are dropped, as a network would. */
export const MAX_SEND_QUEUE = 10_000;

export interface Gateways {
  readonly connectionLimits: ConnectionLimits;
  stats(): GatewayStats;
  /** Sends every client away. */
  /** They come back, here or through another gateway. */
  sendSdkClientsAway(): void;
  close(): Promise<void>;
}

/** Lets clients in on every wire. */
export function openGateways(
  listeners: Omit<Listeners, 'http'> & { readonly http: EventEmitter },
  settings: Settings,
  webrtcPort: WebRtcPort | undefined,
  practice: PracticeChoice,
  deps: GatewayDeps,
  devTools?: DevTools,
): Gateways {
  const { clock, log } = deps;
  const { limits } = deps;
  const { address, port } = listeners;
  const { publicAddress } = settings;
  const network = simulatedNetwork(settings.lag, settings.loss, clock);
  const traffic = new ByteCounter();
  const send = (data: string | Uint8Array, to: Address): void =>
    network.outgoing.datagram(data.length, () => {
      traffic.udp.sent += Buffer.byteLength(data);
      // A datagram that cannot be sent is lost, like any other. That includes one sent after the socket has closed.
      try {
        if (listeners.udp.getSendQueueCount() < MAX_SEND_QUEUE) listeners.udp.send(data, to.port, to.address, () => {});
      } catch {}
    });

  const drops = new DropCounts(clock, log);
  const linkSettings = { clock, eager: false, maxMessageBytes: limits.max.maxMessageBytes };
  const family = address === '::' ? undefined : address.includes(':') ? 6 : 4;
  const udpLinks = new UdpLinks(send, { address: publicAddress, port, family }, linkSettings, drops);
  const webrtc = webrtcPort && new WebRtcLinks(webrtcPort, linkSettings, drops, network, traffic.webrtc);
  const sdk = new SdkConnections({ udp: udpLinks, webrtc }, deps);
  const websocket = new WebSocketGateway(network, deps);
  const udp = new UdpGateway(send, settings.bareIds, clock, limits.max.maxDatagramBytes);
  const tcp = new TcpGateway(udp, practice, deps);

  const udpLog = new ClientLog(deps);
  const udpSocket = new UdpSocket(listeners.udp, UDP_READER, deps, (datagram, from) =>
    network.incoming.datagram(datagram.length, () => {
      traffic.udp.received += datagram.length;
      try {
        // An address that a text session has bound may send any junk, and its game decides what to make of it.
        if (datagram[0] === LINK_BYTE && !udp.isBound(from)) udpLinks.receive(datagram, from);
        else udp.receive(datagram, from);
      } catch (error) {
        udpLog.fault(`[UDP] ${addressName(from)}`, error);
      }
    }),
  );
  const connectionLimits = new ConnectionLimits(limits, deps.addresses);
  const routes = new WebSocketRoutes({ websocket, sdk, connectionLimits }, deps);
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
      const links = [...udpLinks.links(), ...(webrtc?.links() ?? [])].filter(({ isOpen }) => isOpen);
      const losses = links.map(({ outbox }) => outbox.path.loss);
      const sessions = { tcp: 0, websocket: 0, udp: 0, webrtc: 0 };
      for (const { client } of deps.sessions) {
        const way = client.wire;
        if (way) sessions[way === 'text' ? 'tcp' : way === 'adapter' ? 'websocket' : way]++;
      }
      return {
        sessions,
        bytes: traffic.totals(),
        loss: losses.reduce((sum, loss) => sum + loss, 0) / Math.max(1, losses.length),
        dropped: { ...drops.totals },
      };
    },
    sendSdkClientsAway: () => sdk.close(),
    async close() {
      connectionLimits.close();
      sdk.close();
      tcp.close();
      await udpSocket.close();
      await websocket.close();
      webrtc?.close();
    },
  };
}
