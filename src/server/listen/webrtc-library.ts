import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { messageOf } from '../../base/errors.js';
import type { WebRtcPort } from '../../gateway/datagram/webrtc-links.js';

export const STAYING = 'Browsers stay on WebSocket.';

/** The servers of this process that use the library. Its threads keep the process alive until it is cleaned up. */
let users = 0;

/**
 * Loads the optional WebRTC library and takes its one UDP port, or says why browsers will stay on WebSocket. The port
 * is held from the start, because the library aborts the process when it finds it taken later.
 */
export async function holdWebRtcPort(
  place: Omit<WebRtcPort, 'library'>,
  warn: (message: string) => void,
): Promise<(WebRtcPort & { close(): void }) | undefined> {
  const { address, port } = place;
  try {
    const library = await import('node-datachannel').catch(() =>
      Promise.reject(new Error('The optional package node-datachannel does not load')),
    );
    const probe = createSocket(address.includes(':') ? 'udp6' : 'udp4');
    await once(probe.bind(port, address), 'listening').finally(() => once(probe.close(), 'close'));
    const holder = new library.IceUdpMuxListener(port, address);
    users++;
    const close = (): void => {
      holder.stop();
      if (--users === 0) library.cleanup();
    };
    return { ...place, library, close };
  } catch (error) {
    warn(`${STAYING} ${messageOf(error)}`);
    return undefined;
  }
}
