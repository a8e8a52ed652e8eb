import type { Socket as Dgram } from 'node:dgram';
import { sweepClock } from '../base/sweep-clock.js';
import { ClientLog } from '../gateway/adapter/client-log.js';
import { DropCounts } from '../gateway/datagram/drop-counts.js';
import { UdpLinks } from '../gateway/datagram/udp-links.js';
import { UdpSender } from '../gateway/datagram/udp-sender.js';
import { WebRtcLinks, type WebRtcPort } from '../gateway/datagram/webrtc-links.js';
import { ByteCounter } from '../gateway/network/byte-counts.js';
import { type SimulatedNetwork, simulatedNetwork } from '../gateway/network/simulated-network.js';
import type { SocketStats } from '../gateway/network/socket-stats.js';
import { type Address, addressName } from '../gateway/network/udp-address.js';
import type { SocketDeps } from '../gateway/sdk/connection.js';
import { SdkConnections } from '../gateway/sdk/connections.js';
import { WebSocketGateway } from '../gateway/websocket/server.js';

/** The timers of all links fire together, this far apart. */
const SWEEP_MS = 10;

export interface SocketOptions {
  readonly lag: number;
  readonly loss: number;
  /** Absent if the port could not be had. */
  readonly udp: { readonly socket: Dgram; readonly address: string; readonly port: number } | undefined;
  readonly webrtcPort: WebRtcPort | undefined;
  readonly publicAddress?: string;
  isBusy?(): boolean;
}

export interface SdkSockets {
  readonly network: SimulatedNetwork;
  readonly traffic: ByteCounter;
  readonly websocket: WebSocketGateway;
  readonly sdk: SdkConnections;
  readonly udpLinks: UdpLinks;
  sendDatagram(data: string | Uint8Array, to: Address): void;
  receiveLinkDatagram(datagram: Buffer, from: Address): void;
  stats(): SocketStats;
  /** Tells every client that the server will be back. */
  close(): Promise<void>;
}

/** Builds what serves WebSockets and links, in the server's own process and in each socket worker. */
export function openSdkSockets(options: SocketOptions, { limits, clock, log }: SocketDeps): SdkSockets {
  const { lag, loss, udp, webrtcPort, publicAddress, isBusy } = options;
  const network = simulatedNetwork(lag, loss, clock);
  const traffic = new ByteCounter();
  const sender = udp && new UdpSender(udp.socket);
  const sendNow = (data: string | Uint8Array, to: Address): void => {
    traffic.udp.sent += typeof data === 'string' ? Buffer.byteLength(data) : data.length;
    sender?.send(data, to);
  };
  const sendDatagram: SdkSockets['sendDatagram'] = network.isClear
    ? sendNow
    : (data, to) => network.outgoing.datagram(data.length, () => sendNow(data, to));
  const drops = new DropCounts(clock, log);
  const sweeping = sweepClock(clock, SWEEP_MS);
  const linkSettings = { clock: sweeping, eager: false, maxMessageBytes: limits.max.maxMessageBytes };
  const { address = '', port = 0 } = udp ?? {};
  const family = address === '::' ? undefined : address.includes(':') ? 6 : 4;
  const udpLinks = new UdpLinks(sendDatagram, { address: publicAddress, port, family }, linkSettings, drops);
  const webrtc = webrtcPort && new WebRtcLinks(webrtcPort, linkSettings, drops, network, traffic.webrtc);
  const sdk = new SdkConnections({ udp: udp && udpLinks, webrtc, isBusy }, { limits, clock: sweeping, log });
  const websocket = new WebSocketGateway(network, { limits, clock });
  const udpLog = new ClientLog({ clock, log });
  const receiveNow = (datagram: Buffer, from: Address): void => {
    traffic.udp.received += datagram.length;
    try {
      udpLinks.receive(datagram, from);
    } catch (error) {
      udpLog.fault(`[UDP] ${addressName(from)}`, error);
    }
  };
  return {
    network,
    traffic,
    websocket,
    sdk,
    udpLinks,
    sendDatagram,
    receiveLinkDatagram: network.isClear
      ? receiveNow
      : (datagram, from) => network.incoming.datagram(datagram.length, () => receiveNow(datagram, from)),
    stats() {
      const links = [...udpLinks.links(), ...(webrtc?.links() ?? [])].filter(({ isOpen }) => isOpen);
      const losses = links.reduce((sum, { outbox }) => sum + outbox.path.loss, 0);
      return { bytes: traffic.totals(), dropped: { ...drops.totals }, links: links.length, loss: losses };
    },
    async close() {
      sdk.close();
      await websocket.close();
      webrtc?.close();
    },
  };
}
