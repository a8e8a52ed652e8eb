import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { cannotRun } from '../process/programs.js';
import { until } from '../until.js';

// Clients of the text protocol. Each is closed when the test that asked for it ends.

const LOOPBACK = '127.0.0.1';

/** Things that arrive, to be taken in order. */
function inbox<Item>() {
  const unread: Item[] = [];
  const takers: ((item: Item) => void)[] = [];
  return {
    unread,
    put: (item: Item) => void (takers.shift() ?? ((late) => unread.push(late)))(item),
    next: () => (unread.length ? Promise.resolve(unread.shift()) : new Promise<Item>((take) => takers.push(take))),
  };
}

/** A TCP connection that has read its `id` line. */
export async function tcpClient({ port }: { port: number }) {
  const socket = connect({ port, host: LOOPBACK, noDelay: true }).setEncoding('utf8');
  onTestFinished(() => void socket.destroy());
  const lines = inbox<string>();
  const reads: string[] = [];
  let partial = '';
  socket.on('error', () => {});
  socket.on('data', (text: string) => {
    reads.push(text);
    const whole = (partial + text).split('\n');
    partial = whole.pop();
    whole.forEach(lines.put);
  });
  const closed = new Promise((resolve) => socket.once('close', resolve));
  const greeting = await lines.next();
  const take = (count: number) => Promise.all(Array.from({ length: count }, lines.next));
  /** Sends a command, and returns the next line. */
  const ask = (command: string) => {
    socket.write(`${command}\n`);
    return lines.next();
  };
  return {
    socket,
    greeting,
    id: Number(greeting.slice(3)),
    reads,
    closed,
    unread: lines.unread,
    next: lines.next,
    take,
    ask,
    /** Sends a command, and returns every line up to the end of its reply. */
    async askAll(command: string) {
      const all = [await ask(`${command}\ntoken`)];
      while (!all.at(-1).startsWith('token ')) all.push(await lines.next());
      return all.slice(0, -1);
    },
    token: async () => (await ask('token')).slice('token '.length),
    run: async (game: string) => Number(/^world (\d+)$/.exec(await ask(`run ${game}`))[1]),
  };
}

export async function udpClient(server: { port: number }, address = LOOPBACK) {
  const socket = createSocket('udp4').bind(0, address);
  onTestFinished(() => void socket.close());
  await once(socket, 'listening');
  const datagrams = inbox<string>();
  socket.on('message', (datagram) => datagrams.put(datagram.toString()));
  const send = (...all: (string | Uint8Array)[]) => {
    for (const data of all) socket.send(data, server.port, LOOPBACK);
  };
  /** Reads up to the first datagram that starts so, and returns those before it too. */
  const upTo = async (start: string) => {
    const all = [await datagrams.next()];
    while (!all.at(-1).startsWith(start)) all.push(await datagrams.next());
    return all;
  };
  const challenge = (token: string) => {
    send(token);
    return upTo('challenge ');
  };
  return {
    name: `${address}:${socket.address().port}`,
    unread: datagrams.unread,
    next: datagrams.next,
    send,
    upTo,
    ask(data: string | Uint8Array) {
      send(data);
      return datagrams.next();
    },
    nonce: async (token: string) => (await challenge(token)).at(-1).slice('challenge '.length).trim(),
    /** Waits until the gateway has taken all that was sent, and returns what came meanwhile. A challenge changes nothing. */
    settle: async (token: string) => (await challenge(token)).slice(0, -1),
  };
}

/** A UDP client on a second loopback address, which not every system has. */
export function udpClientElsewhere(context: TestContext, server: { port: number }) {
  return udpClient(server, '127.0.0.2').catch(() => cannotRun(context, '127.0.0.2 is not an address of this machine'));
}

/** A TCP connection with a UDP address bound by its bare id. */
export async function boundClient(server: { port: number }) {
  const [tcp, udp] = await Promise.all([tcpClient(server), udpClient(server)]);
  const token = await tcp.token();
  udp.send(`${tcp.id}\n`);
  await udp.settle(token);
  return { tcp, udp, token };
}

let accounts = 0;

/** A bound client with a new account. */
export async function textPlayer(server: { port: number }) {
  const client = await boundClient(server);
  const name = `texter${++accounts}`;
  expect(await client.tcp.ask(`register ${name} secret`)).toBe('ok');
  return { ...client, name };
}

/** A bound client that is seated in a new world of its own. */
export async function seatedPlayer(server: { port: number }, game: string) {
  const player = await textPlayer(server);
  const world = await player.tcp.run(game);
  expect(await player.tcp.ask(`join ${world}`)).toBe('ok');
  return { ...player, world };
}

export const logged = (server: { log(): string }, text: string) => until(() => server.log().includes(text));
