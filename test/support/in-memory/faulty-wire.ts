import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

const COMMIT = 'Q\0\0\0\x0bcommit\0';
const READY_IN_TRANSACTION = 'Z\0\0\0\x05T';

/** A proxy on loopback in front of a test's PostgreSQL, which makes the faults of a network. Use its `url` instead. */
export async function faultyWire(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let trap: { text: string; lose: 'commit' | 'answer'; andThen: typeof wire.state } | undefined;
  const wire = {
    url: '',
    /** While `silent`, connections stay open and all that is sent on them vanishes. */
    state: 'up' as 'up' | 'down' | 'silent',
    /** How many statements have been answered within transactions. */
    statements: 0,
    lostCommits: 0,
    /** Breaks the next transaction whose statements hold `text`: before its commit arrives, or as it is answered. */
    breakCommit(text: string, lose: 'commit' | 'answer', andThen: 'up' | 'down' = 'up') {
      trap = { text, lose, andThen };
    },
    /** Ends every connection, and refuses new ones until `state` is `up` again. */
    cut() {
      wire.state = 'down';
      for (const socket of sockets) socket.destroy();
    },
  };

  const proxy = createServer({ noDelay: true }, (client) => {
    if (wire.state === 'down') return void client.destroy();
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [socket, other] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket) && other.destroySoon());
    }
    let marked = false;
    let sprung: typeof trap;
    const spring = () => {
      wire.lostCommits++;
      if (sprung.andThen === 'down') wire.cut();
      client.destroy();
    };
    client.on('data', (bytes) => {
      if (wire.state === 'silent') return;
      marked ||= !!trap && bytes.includes(trap.text);
      if (marked && trap && bytes.includes(COMMIT)) [sprung, trap] = [trap, undefined];
      if (sprung?.lose === 'commit') spring();
      else server.write(bytes);
    });
    server.on('data', (bytes) => {
      if (wire.state === 'silent') return;
      if (bytes.includes(READY_IN_TRANSACTION)) wire.statements++;
      if (sprung) spring();
      else client.write(bytes);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    wire.cut();
    proxy.close();
  });
  url.port = String(proxy.address().port);
  wire.url = url.href;
  return wire;
}
