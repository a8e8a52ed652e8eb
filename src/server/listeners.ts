import { createSocket, type Socket as UdpSocket } from 'node:dgram';
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { type EventEmitter, once } from 'node:events';
import { createServer as createHttpServer, type Server as HttpServer } from 'node:http';
import { type AddressInfo, createServer as createTcpServer, type Server as TcpServer } from 'node:net';
import { type Settings, StartError } from './settings.js';

const ANY_PORT_TRIES = 10;

/** The server's three sockets, bound. */
export interface Listeners {
  readonly tcp: TcpServer;
  readonly udp: UdpSocket;
  readonly http: HttpServer;
  readonly address: string;
  readonly port: number;
  readonly httpPort: number;
  /** Settles when every connection has ended. */
  close(): Promise<unknown>;
}

async function listening(socket: EventEmitter, what: string, host: string, flag: string): Promise<void> {
  try {
    await once(socket, 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE')
      throw new StartError(`${what} is already in use on ${host}. Stop what uses it, or choose another with ${flag}`);
    if (code === 'EADDRNOTAVAIL')
      throw new StartError(`${host} is not an address of this machine. Choose another with --host`);
    throw new StartError(`Cannot listen on ${what} of ${host}: ${message}`);
  }
}

function addressOf(host: string): Promise<LookupAddress> {
  return lookup(host).catch(() => {
    throw new StartError(`The host "${host}" is not known. Give --host an address of this machine`);
  });
}

/** Tries a UDP port, and lets it go again. For 0, it finds one that is free. */
export async function freeUdpPort(host: string, port: number, noun: string, flag: string): Promise<AddressInfo> {
  const { address, family } = await addressOf(host);
  const udp = createSocket(family === 6 ? 'udp6' : 'udp4');
  try {
    await listening(udp.bind(port, address), `${noun} ${port}`, host, flag);
    return udp.address();
  } finally {
    await new Promise<void>((closed) => udp.close(closed));
  }
}

/** Binds every socket or none. `httpAddress` puts the HTTP port on another address than the rest. */
export async function listen(
  settings: Pick<Settings, 'host' | 'port' | 'httpPort' | 'halfOpenSeconds'>,
  httpAddress?: string,
  tries = ANY_PORT_TRIES,
): Promise<Listeners> {
  const { host, port, httpPort } = settings;
  const waitMs = settings.halfOpenSeconds * 1000;
  const { address, family } = await addressOf(host);
  const tcp = createTcpServer({ allowHalfOpen: true });
  const udp = createSocket({ type: family === 6 ? 'udp6' : 'udp4', recvBufferSize: 2 ** 22 });
  const http = createHttpServer({ headersTimeout: waitMs, requestTimeout: waitMs, connectionsCheckingInterval: 1000 });
  const portOf = (server: TcpServer): number => (server.address() as AddressInfo).port;
  const close = (): Promise<unknown> => {
    const closed = Promise.all(
      [tcp, udp, http].map((socket) => new Promise((resolve) => socket.close(resolve as () => void))),
    );
    http.closeAllConnections();
    return closed;
  };
  try {
    await listening(tcp.listen({ port, host: address, backlog: 4096 }), `TCP port ${port}`, host, '--port');
    await listening(udp.bind(portOf(tcp), address), `UDP port ${portOf(tcp)}`, host, '--port');
    await listening(
      http.listen({ port: httpPort, host: httpAddress ?? address, backlog: 4096 }),
      `HTTP port ${httpPort}`,
      host,
      '--http-port',
    );
    return { tcp, udp, http, address, port: portOf(tcp), httpPort: portOf(http), close };
  } catch (error) {
    await close();
    // The free TCP port that the system chose may be taken for UDP.
    if (port === 0 && tries > 1) return listen(settings, httpAddress, tries - 1);
    throw error;
  }
}
