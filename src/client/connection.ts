import { type Clock, every } from '../wire/clock.js';
import { Close, type Commands, type ServerMessage } from '../wire/lobby-messages.js';
import { TickwellError } from './error.js';
import type { Message, OpenPipe, Pipe } from './socket.js';

export type Notice = Exclude<ServerMessage, { type: 'reply' | 'failure' }>;

export interface ConnectionListener {
  notice(notice: Notice): void;
  binary(message: Uint8Array): void;
  /** With `final`, the server has said that coming back is no use. */
  lost(reason: string, final: boolean): void;
}

/** The server is pinged after one such period of silence, and given up after two more. */
const SILENCE_CHECK_MS = 2000;

/** One connection to a server: commands and their replies, and a watch on whether it is still alive. */
export class Connection {
  private readonly askers = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private pipe: Pipe | undefined;
  private lastId = 0;
  /** Checks are counted rather than time, since a hidden tab runs its timers seldom. */
  private silentChecks = 0;
  private stopChecking: (() => void) | undefined;

  static async open(openPipe: OpenPipe, clock: Clock, listener: ConnectionListener): Promise<Connection> {
    const connection = new Connection(listener);
    connection.pipe = await openPipe({
      message: (message) => connection.receive(message),
      closed: (code, reason) => connection.lose(reason || 'The connection was lost', code === Close.refused),
    });
    connection.stopChecking = every(clock, SILENCE_CHECK_MS, () => connection.check());
    return connection;
  }

  private constructor(private readonly listener: ConnectionListener) {}

  ask<Name extends keyof Commands>(command: Name, args: Commands[Name][0]): Promise<Commands[Name][1]> {
    return new Promise((resolve, reject) => {
      if (!this.pipe) throw new TickwellError('disconnected', 'The connection was lost');
      const id = ++this.lastId;
      this.pipe.send(JSON.stringify({ id, command, ...args }));
      this.askers.set(id, { resolve: resolve as (result: unknown) => void, reject });
    });
  }

  send(message: Uint8Array<ArrayBuffer>): void {
    this.pipe?.send(message);
  }

  close(code: number = Close.normal, reason = 'The session was closed'): void {
    this.pipe?.close(code);
    this.pipe = undefined;
    this.stopChecking?.();
    for (const { reject } of this.askers.values()) reject(new TickwellError('disconnected', reason));
    this.askers.clear();
  }

  private lose(reason: string, final = false): void {
    this.close(Close.broken, reason);
    this.listener.lost(reason, final);
  }

  private check(): void {
    if (++this.silentChecks === 2) this.ask('ping', {}).catch(() => {});
    else if (this.silentChecks > 3) this.lose('The server has stopped answering');
  }

  private receive(message: Message): void {
    this.silentChecks = 0;
    try {
      if (typeof message !== 'string') return this.listener.binary(message);
      const parsed: ServerMessage = JSON.parse(message);
      if (parsed.type !== 'reply' && parsed.type !== 'failure') return this.listener.notice(parsed);
      const asker = this.askers.get(parsed.id);
      this.askers.delete(parsed.id);
      if (parsed.type === 'reply') asker?.resolve(parsed.result);
      else asker?.reject(new TickwellError(parsed.failure.code, parsed.failure.message));
    } catch (error) {
      this.lose(`The server sent a malformed message: ${(error as Error).message}`);
    }
  }
}
