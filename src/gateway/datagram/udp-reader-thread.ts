import { createSocket } from 'node:dgram';
import type { AddressInfo } from 'node:net';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { DatagramBatch } from './udp-socket.js';

// The entry point of the thread that reads the UDP port. It sends one batch at a time. A message asks for the next, and
// says whether that is the last.

/** What a batch holds. The rest is dropped, so one sender's flood costs the others nothing and the server little. */
const MAX_PER_SENDER = 128;
const MAX_DATAGRAMS = 4096;
const MAX_BYTES = 4 * 2 ** 20;

const server = parentPort as MessagePort;
const { address, port, family } = workerData as AddressInfo;
const socket = createSocket({ type: family === 'IPv6' ? 'udp6' : 'udp4', recvBufferSize: 2 ** 22, reuseAddr: true });
const senders: DatagramBatch['senders'] = [];
const datagrams: Buffer[] = [];
const counts = new Map<string, number>();
let size = 0;
let isWanted = true;

function send(): void {
  if (!isWanted || !datagrams.length) return;
  const bytes = new Uint8Array(Buffer.concat(datagrams.splice(0)));
  server.postMessage({ senders: senders.splice(0), bytes } satisfies DatagramBatch, [bytes.buffer]);
  counts.clear();
  size = 0;
  isWanted = false;
}

socket.on('message', (datagram, from) => {
  const name = `${from.address} ${from.port}`;
  const count = counts.get(name) ?? 0;
  if (count >= MAX_PER_SENDER || datagrams.length >= MAX_DATAGRAMS || size >= MAX_BYTES) return;
  counts.set(name, count + 1);
  size += datagram.length;
  senders.push({ address: from.address, port: from.port, size: datagram.length });
  if (datagrams.push(datagram) === 1) setImmediate(send);
});
server.on('message', (isLast: boolean) => {
  isWanted = true;
  send();
  if (!isLast) return;
  socket.close();
  server.close();
});
socket.bind(port, address);
