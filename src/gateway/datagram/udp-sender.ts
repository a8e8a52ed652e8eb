import type { Socket } from 'node:dgram';
import type { Address } from '../network/udp-address.js';

/** Datagrams that the system has not yet taken. Past this, further ones are dropped, as a network would. */
export const MAX_SEND_QUEUE = 10_000;
/** Datagrams are made in runs of this many, and then sent. A system call between two would evict the code of links. */
const RUN = 128;

/** Sends datagrams, each by the end of the task that made it. */
export class UdpSender {
  private readonly datagrams = new Array<string | Uint8Array>(RUN).fill('');
  private readonly addresses: Address[] = [];
  private count = 0;

  constructor(private readonly socket: Socket) {}

  send(datagram: string | Uint8Array, to: Address): void {
    if (!this.count) queueMicrotask(this.flush);
    this.datagrams[this.count] = datagram;
    this.addresses[this.count] = to;
    if (++this.count === RUN) this.flush();
  }

  readonly flush = (): void => {
    const { socket, datagrams, addresses, count } = this;
    this.count = 0;
    for (let i = 0, hasRoom = true; i < count; i++) {
      // A datagram that cannot be sent is lost, like any other. That includes one sent after the socket has closed.
      try {
        if (!i) hasRoom = socket.getSendQueueCount() < MAX_SEND_QUEUE;
        if (hasRoom) socket.send(datagrams[i], addresses[i].port, addresses[i].address);
      } catch {}
      datagrams[i] = '';
    }
  };
}
