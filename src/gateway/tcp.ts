import type { Socket } from 'node:net';
import { bannedFailure } from '../lobby/bans.js';
import type { GatewayParts } from './parts.js';
import { replyTo } from './text-commands.js';
import { line } from './text-line.js';
import type { PracticeChoice } from './text-player.js';
import { LINGER_MS, TextSession } from './text-session.js';
import type { UdpGateway } from './udp.js';

export const MAX_LINE_BYTES = 4096;
const KEEP_ALIVE_MS = 30_000;
const NEWLINE = 10;
const RETURN = 13;

/** The CR of a CRLF does not count. */
const isTooLong = (bytes: Buffer): boolean => bytes.length - (bytes.at(-1) === RETURN ? 1 : 0) > MAX_LINE_BYTES;

/** A connection's lines, and `undefined` for one that is too long. No more is read until the next is asked for. */
async function* linesOf(socket: Socket): AsyncGenerator<string | undefined> {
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
    private readonly parts: GatewayParts,
  ) {}

  async serve(socket: Socket): Promise<void> {
    const id = ++this.connections;
    const client = new TextSession(id, socket, this.udp, this.practice, this.parts);
    const write = (text: string): Promise<unknown> => new Promise((written) => socket.write(text, written));
    this.sockets.add(socket);
    socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
    socket.on('error', () => {});
    try {
      socket.write(line('id', id));
      const ban = this.parts.lobby.members.bans.on(client.session);
      if (ban) client.expel(bannedFailure(ban));
      for await (const text of linesOf(socket)) {
        if (client.quitting) break;
        await write(text === undefined ? line('err', 'Line too long') : await replyTo(text, client, this.parts));
        if (text === undefined || client.quitting || socket.destroyed) break;
        // Lines that are already here would otherwise all be answered before any other client is.
        await new Promise(setImmediate);
      }
    } catch {
      // The connection was reset, which ends the session like any other close.
    }
    client.close();
    const cancel = this.parts.clock.after(LINGER_MS, () => socket.destroy());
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
