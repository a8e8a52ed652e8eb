import { messageOf } from '../../base/errors.js';
import { CAN_SHARE_PORT } from '../../gateway/datagram/udp-socket.js';
import type { Address } from '../../gateway/network/udp-address.js';
import type { NameOf } from '../settings/define.js';
import type { Settings } from '../settings/settings.js';
import type { WorkerPorts } from '../socket-worker/settings.js';
import { freeUdpPort } from './listeners.js';
import { STAYING } from './webrtc-library.js';

/** The port of WebRTC, for the server itself or for its first socket worker. Without one, it says why. */
export async function chooseWebRtcPort(
  { webrtc, role, host, webrtcPort, httpPort }: Settings,
  nameOf: NameOf,
  warn: (message: string) => void,
): Promise<Address | undefined> {
  if (!webrtc || role === 'host') return undefined;
  const names = { host: nameOf('host'), port: nameOf('webrtcPort') };
  return freeUdpPort(host, webrtcPort ?? httpPort, 'UDP port', names).then(
    ({ address, port }) => ({ address, port }),
    (error) => void warn(`${STAYING} ${messageOf(error)}`),
  );
}

/** The first worker takes over the server's own ports. Each of the others needs its own, from `gatewayPort` up. */
export async function chooseWorkerPorts(
  { gateways, gatewayPort, host, port: own }: Settings,
  webrtc: Address | undefined,
  nameOf: NameOf,
): Promise<WorkerPorts[]> {
  const names = { host: nameOf('host'), port: nameOf('gatewayPort') };
  const taken = new Set([own, webrtc?.port]);
  let next = gatewayPort;
  const further = async (): Promise<number> => {
    const { port } = await freeUdpPort(host, next ? next++ : 0, 'UDP port', names);
    if (taken.has(port)) return further();
    taken.add(port);
    return port;
  };
  const ports: WorkerPorts[] = [];
  for (let place = 0; place < gateways; place++) {
    const isShared = place === 0 && CAN_SHARE_PORT;
    const udp = isShared ? own : await further();
    ports.push({ udp, isShared, webrtc: place === 0 || !webrtc ? webrtc?.port : await further() });
  }
  return ports;
}
