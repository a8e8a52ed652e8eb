import type { UdpGrant } from '../../wire/messages/lobby.js';
import { Link, type LinkSettings } from '../link.js';
import { seal, unseal } from './encryption.js';

/** A client's UDP socket, aimed at the server. */
export interface ClientSocket {
  send(datagram: Buffer): void;
  close(): void;
}

/** The client's end of a link over UDP. Give `receive` each datagram that comes. */
export function clientLink(
  grant: UdpGrant,
  socket: ClientSocket,
  settings: LinkSettings,
): { link: Link; receive(datagram: Buffer): void } {
  const sendKey = Buffer.from(grant.clientKey, 'base64');
  const receiveKey = Buffer.from(grant.serverKey, 'base64');
  const link = new Link(
    { carry: (number, body) => socket.send(seal(sendKey, grant.link, number, body)), release: () => socket.close() },
    settings,
  );
  return {
    link,
    receive(datagram) {
      const packet = unseal(receiveKey, datagram);
      if (packet) link.receive(packet.number, packet.body);
    },
  };
}
