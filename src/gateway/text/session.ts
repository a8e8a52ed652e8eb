import type { Socket } from 'node:net';
import type { Session } from '../../lobby/sessions/session.js';
import type { Failure, WorldInfo } from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import { line } from './line.js';
import { type PracticeChoice, TextPlayer } from './player.js';
import type { UdpGateway } from './udp-binding.js';

/** How long a closing connection is read from, so that unread input does not turn the last reply into a reset. */
export const LINGER_MS = 2000;

/** One client of the text protocol: its TCP connection, and the player behind its UDP address. */
export class TextSession {
  readonly session: Session;
  readonly player: TextPlayer;
  quitting = false;
  private eventsOn = false;
  private stopWatching: (() => void) | undefined;

  constructor(
    id: number,
    private readonly socket: Socket,
    udp: UdpGateway,
    practice: PracticeChoice,
    private readonly deps: GatewayDeps,
  ) {
    this.player = new TextPlayer(
      id,
      deps.addresses.ofSocket(socket),
      udp,
      practice,
      deps,
      (...fields) => this.event(...fields),
      (why) => this.expel(why),
    );
    this.session = this.player.session;
    this.watchForSilence();
  }

  /** Half a line is silence too. Who is in a world or a queue may be as silent as the game lets them. */
  private watchForSilence(): void {
    const { session, player } = this;
    const { clock, limits } = this.deps;
    if (session.seat || session.ticket) player.heardAt = clock.now();
    const leftMs = player.heardAt + limits.max.idleSeconds * 1000 - clock.now();
    if (leftMs > 0) this.stopWatching = clock.after(leftMs, () => this.watchForSilence());
    else this.expel(limits.refuse('idleSeconds', player.from));
  }

  /** Settles when the system has taken the reply, or the client has been closed for not reading it. */
  async reply(text: string): Promise<void> {
    const { socket } = this;
    const { clock, limits } = this.deps;
    if (!socket.writable) return;
    const written = new Promise((resolve) => socket.write(text, resolve));
    const waitMs = limits.max.halfOpenSeconds * 1000;
    const cancel = socket.writableLength ? clock.after(waitMs, () => this.drop('halfOpenSeconds')) : undefined;
    await written;
    cancel?.();
  }

  /** For a client that reads nothing, and so cannot be told why. */
  private drop(limit: 'halfOpenSeconds' | 'maxUnreadBytes'): void {
    this.deps.limits.count(limit, this.player.from);
    this.socket.destroy();
  }

  private readonly started = ({ id, game }: WorldInfo): void => this.event('started', id, game);
  private readonly ended = (id: number, reason: string): void => this.event('ended', id, reason);

  setEvents(on: boolean): void {
    if (on === this.eventsOn) return;
    this.eventsOn = on;
    this.deps.worldEvents[on ? 'on' : 'off']('started', this.started)[on ? 'on' : 'off']('ended', this.ended);
  }

  event(...fields: unknown[]): void {
    if (!this.eventsOn || !this.socket.writable) return;
    if (this.socket.writableLength > this.deps.limits.max.maxUnreadBytes) this.drop('maxUnreadBytes');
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
      this.deps.clock.after(LINGER_MS, () => socket.destroy()),
    );
  }

  close(): void {
    this.stopWatching?.();
    this.setEvents(false);
    this.player.close();
  }
}
