import type { Socket } from 'node:net';
import type { Session } from '../lobby/session.js';
import type { Failure, WorldInfo } from '../wire/lobby-messages.js';
import type { GatewayParts } from './parts.js';
import { line } from './text-line.js';
import { type PracticeChoice, TextPlayer } from './text-player.js';
import type { UdpGateway } from './udp.js';

/** A client that reads none of its `event` lines is closed when this much waits. */
const MAX_UNREAD_BYTES = 256 * 1024;
/** How long a closing connection is read from, so that unread input does not turn the last reply into a reset. */
export const LINGER_MS = 2000;

/** One client of the text protocol: its TCP connection, and the player behind its UDP address. */
export class TextSession {
  readonly session: Session;
  readonly player: TextPlayer;
  quitting = false;
  private eventsOn = false;

  constructor(
    id: number,
    private readonly socket: Socket,
    udp: UdpGateway,
    practice: PracticeChoice,
    private readonly parts: GatewayParts,
  ) {
    this.player = new TextPlayer(
      id,
      parts.addresses.ofSocket(socket),
      udp,
      practice,
      parts,
      (...fields) => this.event(...fields),
      (why) => this.expel(why),
    );
    this.session = this.player.session;
  }

  private readonly started = ({ id, game }: WorldInfo): void => this.event('started', id, game);
  private readonly ended = (id: number, reason: string): void => this.event('ended', id, reason);

  setEvents(on: boolean): void {
    if (on === this.eventsOn) return;
    this.eventsOn = on;
    this.parts.lobby[on ? 'on' : 'off']('started', this.started)[on ? 'on' : 'off']('ended', this.ended);
  }

  event(...fields: unknown[]): void {
    if (!this.eventsOn || !this.socket.writable) return;
    if (this.socket.writableLength > MAX_UNREAD_BYTES) this.socket.destroy();
    else this.socket.write(line('event', ...fields));
  }

  /** The last line goes unasked, whether or not events are on. */
  expel({ message }: Failure): void {
    const { socket } = this;
    this.quitting = true;
    this.close();
    socket.end(line('err', message));
    socket.once(
      'close',
      this.parts.clock.after(LINGER_MS, () => socket.destroy()),
    );
  }

  close(): void {
    this.setEvents(false);
    this.player.close();
  }
}
