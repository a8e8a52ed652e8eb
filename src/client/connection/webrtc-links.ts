import { LINK_TIMEOUT_MS, Link } from '../../link/link.js';
import type { LinkMaker } from '../../link/link-maker.js';
import {
  CHANNEL_ID,
  CHANNEL_LABEL,
  MAX_CHANNEL_BACKLOG,
  plainDatagram,
  receivePlain,
} from '../../link/plain-carrier.js';
import { Close } from '../../wire/messages/lobby.js';

/** Makes links over an unordered, unreliable data channel. The server has a known address, so no STUN server is used. */
export const webRtcLinks: LinkMaker = {
  kind: 'webrtc',
  async make(ask, settings) {
    const peer = new RTCPeerConnection({ iceServers: [] });
    try {
      const channel = peer.createDataChannel(CHANNEL_LABEL, {
        negotiated: true,
        id: CHANNEL_ID,
        ordered: false,
        maxRetransmits: 0,
      });
      channel.binaryType = 'arraybuffer';
      await peer.setLocalDescription();
      const { answer } = await ask('webrtc', { offer: peer.localDescription?.sdp ?? '' });
      await new Promise((resolve, reject) => {
        channel.onopen = resolve;
        settings.clock.after(2 * LINK_TIMEOUT_MS, () => reject(new Error('The data channel did not open')));
        peer.setRemoteDescription({ type: 'answer', sdp: answer }).catch(reject);
      });
      const carry = (number: number, body: Uint8Array): void => {
        if (channel.readyState === 'open' && channel.bufferedAmount < MAX_CHANNEL_BACKLOG)
          channel.send(plainDatagram(number, body));
      };
      const link = new Link({ carry, release: () => peer.close() }, settings);
      channel.onmessage = ({ data }) => receivePlain(link, new Uint8Array(data));
      channel.onclose = () => link.end(Close.broken, 'The data channel closed');
      return link;
    } catch (error) {
      peer.close();
      throw error;
    }
  },
};
