import { createHmac, randomBytes, randomInt, timingSafeEqual } from 'node:crypto';
import { Link, type LinkSettings } from '../../link/link.js';
import { KEY_BYTES, linkIdOf, SEAL_BYTES, seal, unseal } from '../../link/node/encryption.js';
import { MAX_DATAGRAM_BYTES, TOKEN_BYTES } from '../../link/packet.js';
import type { UdpGrant } from '../../wire/messages/lobby.js';
import { type Address, addressName } from '../network/udp-address.js';
import type { DropCounts } from './drop-counts.js';

interface Peer {
  readonly id: number;
  readonly link: Link;
  readonly sendKey: Buffer;
  readonly receiveKey: Buffer;
  heard(bytes: number): void;
  /** The address that last answered a challenge. */
  address: Address | undefined;
  /** Counts the changes of address, so that the answer to an old challenge moves nothing. */
  moves: number;
}

/** The server's ends of the links over UDP. */
export class UdpLinks {
  private readonly secret = randomBytes(32);
  private readonly peers = new Map<number, Peer>();

  constructor(
    private readonly send: (datagram: Uint8Array, to: Address) => void,
    private readonly where: Pick<UdpGrant, 'address' | 'port' | 'family'>,
    private readonly settings: LinkSettings,
    private readonly drops: DropCounts,
  ) {}

  links(): Link[] {
    return Array.from(this.peers.values(), ({ link }) => link);
  }

  /** Makes a link with fresh keys, which times out unless the client uses them. `heard` gets only what the client sent. */
  grant(heard: Peer['heard'] = () => {}): { link: Link; grant: UdpGrant } {
    let id = randomInt(2 ** 32);
    while (this.peers.has(id)) id = randomInt(2 ** 32);
    const carry = (number: number, body: Uint8Array): void => {
      if (peer.address) this.send(seal(peer.sendKey, id, number, body), peer.address);
    };
    const link = new Link({ carry, release: () => this.peers.delete(id) }, this.settings);
    const peer: Peer = {
      id,
      link,
      sendKey: randomBytes(KEY_BYTES),
      receiveKey: randomBytes(KEY_BYTES),
      heard,
      address: undefined,
      moves: 0,
    };
    this.peers.set(id, peer);
    return {
      link,
      grant: {
        ...this.where,
        link: id,
        clientKey: peer.receiveKey.toString('base64'),
        serverKey: peer.sendKey.toString('base64'),
      },
    };
  }

  receive(datagram: Buffer, from: Address): void {
    if (datagram.length > MAX_DATAGRAM_BYTES) return this.drops.count('oversized');
    if (datagram.length <= SEAL_BYTES) return this.drops.count('cut');
    const peer = this.peers.get(linkIdOf(datagram));
    if (!peer) return this.drops.count('unknown');
    const opened = unseal(peer.receiveKey, datagram);
    if (!opened) return this.drops.count('forged');
    const packet = peer.link.receive(opened.number, opened.body);
    if (typeof packet === 'string') return this.drops.count(packet);
    peer.heard(datagram.length);
    if (peer.link.isClosed || (peer.address?.port === from.port && peer.address.address === from.address)) return;

    const token = createHmac('sha256', this.secret)
      .update(`${peer.id} ${peer.moves} ${addressName(from)}`)
      .digest()
      .subarray(0, TOKEN_BYTES);
    if (packet.kind === 'response' && timingSafeEqual(packet.token, token)) {
      peer.address = { address: from.address, port: from.port };
      peer.moves++;
      peer.link.probe();
    } else if (packet.kind !== 'response') {
      // No packet is shorter than a challenge, so an address that has not proved itself gets no more than it sent.
      const { number, body } = peer.link.challenge(token);
      this.send(seal(peer.sendKey, peer.id, number, body), from);
    }
  }
}
