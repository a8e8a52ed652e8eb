import { timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

// How one of the server's processes reaches another that is not its parent. Loopback needs no file that could be left
// behind or cleared away, but any program on the machine can connect, so a connection begins with the server's secret.

const LOOPBACK = '127.0.0.1';
const SENDER_BYTES = 4;
const GREETING_MS = 10_000;
const MAX_CONNECTIONS = 1024;

/** Listens for as long as the process or thread lives, and returns the port. `accept` gets each sender's stream. */
export async function listenPrivately(
  secret: string,
  accept: (stream: Socket, sender: number) => void,
): Promise<number> {
  const expected = Buffer.from(secret);
  const server = createServer({ noDelay: true }, (stream) => {
    stream.on('error', () => {});
    // This process may have been held up, so what has come meanwhile is read first.
    const timer = setTimeout(
      () => setImmediate(() => stream.listenerCount('readable') && stream.destroy()),
      GREETING_MS,
    );
    stream.on('readable', function greet() {
      const greeting: Buffer | null = stream.read(SENDER_BYTES + expected.length);
      if (!greeting) return;
      clearTimeout(timer);
      stream.off('readable', greet);
      const given = greeting.subarray(SENDER_BYTES);
      if (given.length === expected.length && timingSafeEqual(given, expected)) accept(stream, greeting.readUInt32LE());
      else stream.destroy();
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(0, LOOPBACK), 'listening');
  // A connection that cannot be accepted is closed, and its sender deals with that.
  server.on('error', () => {});
  return (server.address() as AddressInfo).port;
}

/** The stream can be written to at once. */
export function connectPrivately(port: number, secret: string, sender: number): Socket {
  const stream = connect({ port, host: LOOPBACK, noDelay: true });
  const greeting = Buffer.concat([Buffer.alloc(SENDER_BYTES), Buffer.from(secret)]);
  greeting.writeUInt32LE(sender);
  stream.write(greeting);
  return stream;
}
