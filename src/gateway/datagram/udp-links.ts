import { createHmac, randomBytes, randomInt, timingSafeEqual } from 'node:crypto';
import { Link, type LinkSettings } from '../../link/link.js';
import { KEY_BYTES, LINK_BYTE, linkIdOf, SEAL_BYTES, seal, unseal } from '../../link/node/encryption.js';
import { MAX_DATAGRAM_BYTES, TOKEN_BYTES } from '../../link/packet.js';
import type { UdpGrant } from '../../wire/messages/lobby.js';
import { type Address, addressName } from '../network/udp-address.js';
import type { DropCounts } from './drop-counts.js';

interface LinkEntry {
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
  private readonly entries = new Map<number, LinkEntry>();

  constructor(
    private readonly send: (datagram: Uint8Array, to: Address) => void,
    private readonly where: Pick<UdpGrant, 'address' | 'port' | 'family'>,
    private readonly settings: LinkSettings,
    private readonly drops: DropCounts,
  ) {}

  links(): Link[] {
    return Array.from(this.entries.values(), ({ link }) => link);
  }

  /** Makes a link with fresh keys, which times out unless the client uses them. `heard` gets only what the client sent. */
  grant(heard: LinkEntry['heard'] = () => {}): { link: Link; grant: UdpGrant } {
    let id = randomInt(2 ** 32);
    while (this.entries.has(id)) id = randomInt(2 ** 32);
    const carry = (number: number, body: Uint8Array): void => {
      if (entry.address) this.send(seal(entry.sendKey, id, number, body), entry.address);
    };
    const link = new Link({ carry, release: () => this.entries.delete(id) }, this.settings);
    const entry: LinkEntry = {
      id,
      link,
      sendKey: randomBytes(KEY_BYTES),
      receiveKey: randomBytes(KEY_BYTES),
      heard,
      address: undefined,
      moves: 0,
    };
    this.entries.set(id, entry);
    return {
      link,
      grant: {
        ...this.where,
        link: id,
        clientKey: entry.receiveKey.toString('base64'),
        serverKey: entry.sendKey.toString('base64'),
      },
    };
  }

  /** Whether a datagram claims to be of one of these links. */
  has(datagram: Buffer): boolean {
    return datagram[0] === LINK_BYTE && datagram.length > SEAL_BYTES && this.entries.has(linkIdOf(datagram));
  }

  receive(datagram: Buffer, from: Address): void {
    if (datagram.length > MAX_DATAGRAM_BYTES) return this.drops.count('oversized');
    if (datagram.length <= SEAL_BYTES) return this.drops.count('cut');
    const entry = this.entries.get(linkIdOf(datagram));
    if (!entry) return this.drops.count('unknown');
    const opened = unseal(entry.receiveKey, datagram);
    if (!opened) return this.drops.count('forged');
    const packet = entry.link.receive(opened.number, opened.body);
    if (!packet) return;
    if (typeof packet === 'string') return this.drops.count(packet);
    entry.heard(datagram.length);
    if (entry.link.isClosed || (entry.address?.port === from.port && entry.address.address === from.address)) return;

    const token = createHmac('sha256', this.secret)
      .update(`${entry.id} ${entry.moves} ${addressName(from)}`)
      .digest()
      .subarray(0, TOKEN_BYTES);
    if (packet.kind === 'response' && timingSafeEqual(packet.token, token)) {
      entry.address = { address: from.address, port: from.port };
      entry.moves++;
      entry.link.probe();
    } else if (packet.kind !== 'response') {
      // No packet is shorter than a challenge, so an address that has not proved itself gets no more than it sent.
      const { number, body } = entry.link.challenge(token);
      this.send(seal(entry.sendKey, entry.id, number, body), from);
    }
  }
}
