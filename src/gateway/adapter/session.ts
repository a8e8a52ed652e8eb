import type { Socket } from '../../link/socket.js';
import { failureOf } from '../../lobby/errors.js';
import type { ClientAddress } from '../../lobby/limits/limits.js';
import type { Session, SessionClient } from '../../lobby/sessions/session.js';
import { type Seat, worldOf } from '../../lobby/sessions/session.js';
import type { AdapterChannel } from '../../supervisor/handles/world-handle.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type { WireReport } from '../../wire/messages/admin.js';
import { Close, type Failure } from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import { ConnectionRates } from '../network/connection-rates.js';
import { ClientLog } from './client-log.js';

/** Messages that wait while the client is being seated. */
const MAX_WAITING = 64;
const SERVER_ERROR = 1011;

/** A client on an adapter's path. It plays as a guest, in the same worlds as everyone else. */
export class AdapterSession implements SessionClient {
  readonly wire = 'adapter';
  private readonly session: Session;
  private readonly waiting: (string | Uint8Array)[] = [];
  private readonly notes: ClientLog;
  private readonly rates: ConnectionRates;
  private channel: AdapterChannel | undefined;

  constructor(
    name: string,
    private readonly socket: Socket,
    private readonly path: string,
    game: string,
    private readonly deps: GatewayDeps,
    readonly from: ClientAddress,
  ) {
    const { lobby, sessions, accountSessions, limits, log } = deps;
    this.session = sessions.connect(name, this);
    this.notes = new ClientLog(deps);
    this.rates = new ConnectionRates(limits, from, ({ message }) => socket.close(Close.refused, message));
    const enter = async (): Promise<void> => {
      await accountSessions.identify(this.session, await accountSessions.prove(this.session, { by: 'guest' }));
      await lobby.play(this.session, game);
    };
    this.session.serial
      .runUnbounded(enter)
      .catch((error) => socket.close(Close.refused, failureOf(error, log).message));
  }

  receive(message: string | Uint8Array): void {
    try {
      this.pass(message);
    } catch (error) {
      // Such a client cannot resume, so closing it would cost it its seat.
      this.notes.fault(this.session.name, error);
    }
  }

  private pass(message: string | Uint8Array): void {
    // The format is the game's own, so there is no way to say that one message is dropped.
    if (this.rates.input(message.length)) return;
    const data = typeof message === 'string' ? message : new Uint8Array(message);
    if (this.channel) this.channel.send(data);
    else if (this.waiting.push(data) > MAX_WAITING) this.waiting.shift();
  }

  closed(): void {
    void this.deps.sessions.disconnect(this.session);
  }

  seated(seat: Seat): void {
    const { socket } = this;
    const { limits } = this.deps;
    let isBehind = false;
    this.channel?.close();
    const channel = worldOf(seat).openChannel(seat.player ?? SPECTATORS, this.path, {
      output: (data) => {
        // A spectator who is given a seat has not left the world, so the farewell of their first channel is not for them.
        if (channel !== this.channel || isBehind) return;
        // The engine cannot tell which of an adapter's messages may be skipped.
        isBehind = socket.backlog() > limits.max.maxUnreadBytes;
        if (isBehind) socket.close(Close.tooSlow, limits.refuse('maxUnreadBytes', this.from).message);
        else socket.send(data);
      },
      note: (message, stack) => this.notes.write(this.session.name, message, stack),
      failed: (fault) => socket.close(SERVER_ERROR, fault),
    });
    this.channel = channel;
    for (const data of this.waiting.splice(0)) channel.send(data);
  }

  expel({ message }: Failure): void {
    this.socket.close(Close.refused, message);
  }

  report(): WireReport {
    return { wire: this.wire, roundTripMs: this.socket.roundTripMs?.() };
  }

  unseated({ code, message }: Failure): void {
    this.channel?.close();
    this.channel = undefined;
    this.socket.close(code === 'crashed' ? SERVER_ERROR : Close.normal, message);
  }
}
