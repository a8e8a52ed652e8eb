import type { Socket } from 'node:net';
import { messageOf, stackOf } from '../../base/errors.js';
import { bannedFailure } from '../../lobby/accounts/bans.js';
import type { Failure } from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import { replyTo } from './commands/dispatch.js';
import { errorLine, line } from './line.js';
import type { PracticeChoice } from './player.js';
import { LINGER_MS, TextSession } from './session.js';
import type { UdpGateway } from './udp-binding.js';

/** The most that is read, only to be thrown away, from a connection that is closing. */
const MAX_DISCARDED_BYTES = 8 * 2 ** 20;
const KEEP_ALIVE_MS = 30_000;
const NEWLINE = 10;
const RETURN = 13;

/** A connection's lines, and `undefined` for one that is too long. No more is read until the next is asked for. */
async function* linesOf(socket: Socket, maxBytes: number): AsyncGenerator<string | undefined> {
  // The CR of a CRLF does not count.
  const isTooLong = (bytes: Buffer): boolean => bytes.length - (bytes.at(-1) === RETURN ? 1 : 0) > maxBytes;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
    rest = rest.length ? Buffer.concat([rest, chunk]) : chunk;
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      yield isTooLong(rest.subarray(0, end)) ? undefined : rest.toString('utf8', 0, end);
      rest = rest.subarray(end + 1);
    }
    if (isTooLong(rest)) yield undefined;
  }
  if (rest.length) yield rest.toString();
}

/** Serves the text protocol's lobby on TCP connections. The server must allow half-open ones. */
export class TcpGateway {
  private readonly sockets = new Set<Socket>();
  private connections = 0;

  constructor(
    private readonly udp: UdpGateway,
    private readonly practice: PracticeChoice,
    private readonly deps: GatewayDeps,
  ) {}

  /** With a `refusal`, the client is told that and no more. */
  async serve(socket: Socket, refusal?: Failure): Promise<void> {
    this.sockets.add(socket);
    socket.on('error', () => {});
    if (refusal) socket.write(line('err', refusal.message));
    else await this.converse(socket);
    this.linger(socket);
  }

  private async converse(socket: Socket): Promise<void> {
    const id = ++this.connections;
    const client = new TextSession(id, socket, this.udp, this.practice, this.deps);
    socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
    try {
      socket.write(line('id', id));
      const ban = this.deps.bans.on(client.session);
      if (ban) client.expel(bannedFailure(ban));
      for await (const text of linesOf(socket, this.deps.limits.max.maxLineBytes)) {
        if (client.quitting) break;
        const reply = this.answer(text, client).catch((error) => errorLine(error, this.deps.log));
        await client.reply(await reply);
        if (text === undefined || client.quitting || socket.destroyed) break;
        // Lines that are already here would otherwise all be answered before any other client is.
        await new Promise(setImmediate);
      }
    } catch (error) {
      // A connection that was reset ends the session like any other close.
      if (!socket.destroyed)
        this.deps.log.error(
          `${client.session.name}: The server failed to serve its connection: ${messageOf(error)}`,
          stackOf(error),
        );
    }
    client.close();
  }

  private async answer(text: string | undefined, client: TextSession): Promise<string> {
    const { player } = client;
    if (text === undefined) {
      this.deps.limits.count('maxLineBytes', player.from);
      return line('err', 'Line too long');
    }
    player.heardAt = this.deps.clock.now();
    const hit = player.rates.command(text.length);
    return hit ? line('err', hit.message) : replyTo(text, client, this.deps);
  }

  private linger(socket: Socket): void {
    const readUpTo = socket.bytesRead + MAX_DISCARDED_BYTES;
    socket.on('data', () => socket.bytesRead > readUpTo && socket.pause());
    const cancel = this.deps.clock.after(LINGER_MS, () => socket.destroy());
    const forget = (): void => {
      cancel();
      this.sockets.delete(socket);
    };
    if (socket.closed) forget();
    else socket.once('close', forget).end().resume();
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy();
  }
}
