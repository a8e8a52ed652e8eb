import type { PeerConnection } from 'node-datachannel';
import { LINK_TIMEOUT_MS, Link, type LinkSettings } from '../../link/link.js';
import {
  CHANNEL_ID,
  CHANNEL_LABEL,
  MAX_CHANNEL_BACKLOG,
  plainDatagram,
  receivePlain,
} from '../../link/plain-carrier.js';
import { LobbyError } from '../../lobby/errors.js';
import { Close } from '../../wire/messages/lobby.js';
import type { ByteCounts } from '../network/byte-counts.js';
import type { SimulatedNetwork } from '../network/simulated-network.js';
import type { DropCounts } from './drop-counts.js';

/** The one UDP port that all data channels use, and the library that serves it. */
export interface WebRtcPort {
  readonly library: typeof import('node-datachannel');
  readonly address: string;
  readonly port: number;
  /** The address that browsers are told, where that is not the one that their socket reached. */
  readonly publicAddress: string | undefined;
}

/** Data channels that are still opening. Each costs a handshake, so past this a browser stays on its socket for now. */
export const MAX_OPENING = 256;

const OFFERED = [
  /^a=mid:[\w-]{1,32}$/m,
  /^a=ice-ufrag:[A-Za-z\d+/]{4,256}$/m,
  /^a=ice-pwd:[A-Za-z\d+/]{22,256}$/m,
  /^a=fingerprint:sha-256 [\dA-F]{2}(:[\dA-F]{2}){31}$/im,
];

/**
 * Builds an offer anew from the four lines of it that matter. The native library then parses nothing else of a
 * client's, and knows no address of it: so the server only ever answers an address that has reached it.
 */
function plainOffer(offer: string): string {
  const lines = OFFERED.map((pattern) => pattern.exec(offer)?.[0]);
  if (lines.includes(undefined))
    throw new LobbyError('bad-request', 'The offer needs a mid, ICE credentials and a SHA-256 fingerprint');
  const head = [
    'v=0',
    'o=- 0 0 IN IP4 0.0.0.0',
    's=-',
    't=0 0',
    'm=application 9 UDP/DTLS/SCTP webrtc-datachannel',
    'c=IN IP4 0.0.0.0',
  ];
  return [...head, ...lines, 'a=setup:actpass', 'a=sctp-port:5000', ''].join('\r\n');
}

const withoutCandidates = (sdp: string): string => sdp.replace(/^a=(candidate:|end-of-candidates).*\r?\n/gm, '');

/** The server's ends of the links over WebRTC data channels. */
export class WebRtcLinks {
  private readonly peers = new Set<PeerConnection>();
  private readonly linked = new Map<PeerConnection, Link>();
  private readonly opening = new Set<PeerConnection>();

  constructor(
    private readonly place: WebRtcPort,
    private readonly settings: LinkSettings,
    private readonly drops: DropCounts,
    private readonly network: SimulatedNetwork,
    private readonly bytes: ByteCounts,
  ) {}

  links(): Link[] {
    return [...this.linked.values()];
  }

  /** Answers a browser's offer. `opened` gets the link if the channel opens in time, and `abandon` gives up before. */
  answer(
    offer: string,
    reachedAt: string,
    heard: (bytes: number) => void,
    opened: (link: Link) => void,
  ): { answer: string; abandon(): void } {
    if (this.opening.size >= MAX_OPENING)
      throw new LobbyError('busy', `Too many WebRTC offers are open: the limit is ${MAX_OPENING}`);
    const { library, address: bindAddress, port, publicAddress } = this.place;
    const plain = plainOffer(offer);
    const config = {
      iceServers: [],
      enableIceUdpMux: true,
      portRangeBegin: port,
      portRangeEnd: port,
      disableAutoNegotiation: true,
    };
    const peer = new library.PeerConnection(CHANNEL_LABEL, { ...config, bindAddress });
    const release = (): void => {
      cancel();
      this.opening.delete(peer);
      this.linked.delete(peer);
      if (this.peers.delete(peer)) peer.close();
    };
    const cancel = this.settings.clock.after(2 * LINK_TIMEOUT_MS, release);
    this.peers.add(peer);
    this.opening.add(peer);
    try {
      peer.setRemoteDescription(plain, 'offer');
      this.openChannel(peer, release, heard, (link) => {
        cancel();
        this.opening.delete(peer);
        this.linked.set(peer, link);
        opened(link);
      });
      peer.setLocalDescription('answer');
      const candidate = `a=candidate:1 1 UDP 2130706431 ${publicAddress ?? reachedAt} ${port} typ host\r\na=end-of-candidates\r\n`;
      const answer = withoutCandidates(peer.localDescription()?.sdp ?? '') + candidate;
      return { answer, abandon: () => void (this.opening.has(peer) && release()) };
    } catch (error) {
      release();
      throw new LobbyError('no-link', `WebRTC cannot be used: ${(error as Error).message}`);
    }
  }

  private openChannel(
    peer: PeerConnection,
    release: () => void,
    heard: (bytes: number) => void,
    opened: (link: Link) => void,
  ): void {
    const channel = peer.createDataChannel(CHANNEL_LABEL, {
      negotiated: true,
      id: CHANNEL_ID,
      unordered: true,
      maxRetransmits: 0,
    });
    let link: Link | undefined;
    const carry = (number: number, body: Uint8Array): void => {
      const datagram = plainDatagram(number, body);
      this.bytes.sent += datagram.length;
      this.network.outgoing.datagram(datagram.length, () => {
        // The channel closes on another thread, so a send can throw at any time. That is a lost packet.
        try {
          if (channel.bufferedAmount() < MAX_CHANNEL_BACKLOG) channel.sendMessageBinary(datagram);
        } catch {}
      });
    };
    channel.onOpen(() => {
      if (!this.peers.has(peer)) return;
      link = new Link({ carry, release }, this.settings);
      opened(link);
    });
    channel.onMessage((data) => {
      const datagram = typeof data === 'string' ? new Uint8Array() : new Uint8Array(data as ArrayBuffer);
      this.bytes.received += datagram.length;
      heard(typeof data === 'string' ? data.length : datagram.length);
      this.network.incoming.datagram(datagram.length, () => {
        const dropped = link && receivePlain(link, datagram);
        if (dropped) this.drops.count(dropped);
      });
    });
    channel.onClosed(() => (link ? link.end(Close.broken, 'The data channel closed') : release()));
    channel.onError(() => {});
  }

  close(): void {
    for (const peer of this.peers) peer.close();
    this.peers.clear();
  }
}
