import type { WebRtcPort } from '../../gateway/datagram/webrtc-links.js';
import type { NameOf } from '../settings/define.js';
import type { Settings } from '../settings/settings.js';
import { freeUdpPort } from './listeners.js';

/** The servers of this process that use the library. Its threads keep the process alive until it is cleaned up. */
let users = 0;

/**
 * Loads the optional WebRTC library and takes its one UDP port, or says why browsers will stay on WebSocket. The port
 * is held from the start, because the library aborts the process when it finds it taken later.
 */
export async function openWebRtcPort(
  settings: Settings,
  nameOf: NameOf,
  warn: (message: string) => void,
): Promise<(WebRtcPort & { close(): void }) | undefined> {
  if (!settings.webrtc || settings.role === 'host') return undefined;
  const { host, webrtcPort, httpPort, publicAddress } = settings;
  try {
    const library = await import('node-datachannel').catch(() =>
      Promise.reject(new Error('The optional package node-datachannel does not load')),
    );
    const names = { host: nameOf('host'), port: nameOf('webrtcPort') };
    const { address, port } = await freeUdpPort(host, webrtcPort ?? httpPort, 'UDP port', names);
    const holder = new library.IceUdpMuxListener(port, address);
    users++;
    const close = (): void => {
      holder.stop();
      if (--users === 0) library.cleanup();
    };
    return { library, address, port, publicAddress, close };
  } catch (error) {
    warn(`Browsers stay on WebSocket. ${(error as Error).message}`);
    return undefined;
  }
}
