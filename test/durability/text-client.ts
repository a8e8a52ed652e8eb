import { createSocket } from 'node:dgram';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { until } from '../support/until.js';

/** A client of the text protocol, with its UDP address bound. */
export async function textClient({ port }: { port: number }) {
  const tcp = connect(port, '127.0.0.1').on('error', () => {});
  const udp = createSocket('udp4');
  onTestFinished(() => void udp.close(() => tcp.destroy()));
  const lines: string[] = [];
  const datagrams: string[] = [];
  createInterface(tcp)
    .on('line', (line) => lines.push(line))
    .on('error', () => {});
  udp.on('message', (datagram) => datagrams.push(String(datagram).trim()));
  const send = (text: string) => new Promise((sent) => udp.send(text, port, '127.0.0.1', sent));
  await send((await until(() => lines.shift())).slice('id '.length));
  return {
    next: () => until(() => lines.shift()),
    command(line: string) {
      tcp.write(`${line}\n`);
      return until(() => lines.shift());
    },
    async play(text: string) {
      await send(text);
      return until(() => datagrams.shift());
    },
  };
}
