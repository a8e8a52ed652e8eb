import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';

/** Answers a request for a WebSocket with an HTTP status, and closes its connection. */
export function refuseUpgrade(stream: Duplex, status: number, why = ''): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    `Content-Length: ${Buffer.byteLength(why)}`,
  ];
  stream.on('error', () => {}).end([...head, '', why].join('\r\n'), () => stream.destroy());
}
