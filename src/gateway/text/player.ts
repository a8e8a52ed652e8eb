import { randomBytes } from 'node:crypto';
import { LobbyError } from '../../lobby/errors.js';
import type { ClientAddress } from '../../lobby/limits/limits.js';
import { TRANSFERRED } from '../../lobby/seats/reasons.js';
import type { Session, SessionClient } from '../../lobby/sessions/session.js';
import { type Seat, worldOf } from '../../lobby/sessions/session.js';
import type { AdapterChannel, WorldHandle } from '../../supervisor/handles/world-handle.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type { WireReport } from '../../wire/messages/admin.js';
import type { AccountInfo, ChatMessage, Failure, PartyInfo } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { ClientLog } from '../adapter/client-log.js';
import type { GatewayDeps } from '../deps.js';
import { ConnectionRates } from '../network/connection-rates.js';
import { type Address, addressName } from '../network/udp-address.js';
import { errorLine, line } from './line.js';
import type { Bindable, UdpGateway } from './udp-binding.js';

/** Names the game of practice worlds, if one is served. */
export type PracticeChoice = () => string | undefined;

const HANDSHAKE_WAIT_MS = 500;
/** Datagrams that wait while the player is being seated. */
export const MAX_WAITING_DATAGRAMS = 256;
/** A flood of datagrams gets one error in this time. */
const TELL_EVERY_MS = 1000;
const IDLE: Failure = { code: 'idle', message: 'You were silent for too long' };
/** The ways out of a world of which the game's farewell would not tell the player. */
const UNEXPLAINED = ['banned', 'crashed', 'finished', 'kicked', 'lost', 'replaced', 'signed-out'];

/** The playing side of a text session: it passes the datagrams of a bound address to its world, and back. */
export class TextPlayer implements SessionClient, Bindable {
  readonly wire = 'text';
  readonly session: Session;
  readonly token = randomBytes(24).toString('hex');
  readonly rates: ConnectionRates;
  address: Address | undefined;
  /** When the last whole line or datagram came. */
  heardAt: number;
  private toldAt = -Infinity;
  private world: WorldHandle | undefined;
  /** The world that the player has gone from, until the client is told why. */
  private left: number | undefined;
  private link: AdapterChannel | undefined;
  /** The link that the player had as a spectator. They have not left the world, so its farewell is not passed on. */
  private outgrown: AdapterChannel | undefined;
  private readonly waiting: string[] = [];
  private readonly notes: ClientLog;
  private entries = 0;
  private closed = false;
  private handshaken: (() => void) | undefined;
  private cancelIdle: (() => void) | undefined;
  /** Where the player was when they were removed for silence. */
  private idled: { invite: string | undefined; game: string } | undefined;

  constructor(
    readonly id: number,
    readonly from: ClientAddress,
    private readonly udp: UdpGateway,
    private readonly practice: PracticeChoice,
    private readonly deps: GatewayDeps,
    private readonly event: (...fields: unknown[]) => void,
    readonly expel: (why: Failure) => void,
  ) {
    this.session = deps.sessions.connect(`[TCP] Client ${id}`, this);
    this.notes = new ClientLog(deps);
    this.rates = new ConnectionRates(deps.limits, from, expel);
    this.heardAt = deps.clock.now();
    udp.add(this);
  }

  private get name(): string {
    return `[UDP] Client ${this.id}${this.address ? ` at ${addressName(this.address)}` : ''}`;
  }

  bound(): void {
    this.deps.log.info(`${this.name} is bound`);
    this.handshaken?.();
  }

  admits(bytes: number): boolean {
    const { limits } = this.deps;
    const now = (this.heardAt = this.deps.clock.now());
    const hit = this.rates.input(bytes);
    if (hit && now - this.toldAt >= TELL_EVERY_MS) {
      this.toldAt = now;
      this.send(line('err', hit.message));
    }
    if (hit || bytes <= limits.max.maxDatagramBytes) return !hit;
    limits.count('maxDatagramBytes', this.from);
    this.send(line('err', `Datagram is longer than ${limits.max.maxDatagramBytes} bytes`));
    return false;
  }

  /** Whether the session is bound, after a short wait for a handshake that is just behind. */
  async awaitHandshake(): Promise<boolean> {
    if (this.address) return true;
    await new Promise<void>((resolve) => {
      const cancel = this.deps.clock.after(HANDSHAKE_WAIT_MS, resolve);
      this.handshaken = () => {
        cancel();
        resolve();
      };
    });
    this.handshaken = undefined;
    return this.address !== undefined;
  }

  /** Keeps datagrams back until the player has entered a world, or failed to. */
  async entering(entry: Promise<void>): Promise<void> {
    this.entries++;
    await entry.finally(() => this.entered());
  }

  private entered(): void {
    if (--this.entries === 0) for (const text of this.waiting.splice(0)) this.receive(text);
  }

  receive(text: string): void {
    try {
      this.pass(text);
    } catch (error) {
      this.notes.fault(this.name, error);
      this.send(line('err', 'Internal error'));
    }
  }

  private pass(text: string): void {
    this.watchForSilence();
    if (this.link && !this.entries) {
      const refusal = this.link.send(text);
      if (refusal) this.send(line('err', refusal));
      return;
    }
    if (this.waiting.length < MAX_WAITING_DATAGRAMS) this.waiting.push(text);
    if (this.entries || this.closed) return;
    // The session's turn ends only after the datagrams that waited were passed on, so a `quit` cannot overtake them.
    this.entries++;
    void this.session.serial.runUnbounded(() =>
      this.findWorld()
        .catch((error) => {
          this.waiting.length = 0;
          this.send(errorLine(error, this.deps.log));
        })
        .finally(() => this.entered()),
    );
  }

  /** The world that the player idled out of, if it can be had again, and otherwise a practice world. */
  private async findWorld(): Promise<void> {
    const { session, idled, deps } = this;
    this.idled = undefined;
    if (session.seat) return;
    if (idled?.invite) await deps.lobby.join(session, idled.invite).catch(() => {});
    if (session.seat) return;
    const game = idled?.game ?? this.practice();
    if (game === undefined) throw new LobbyError('no-practice', 'Not in a world');
    await deps.lobby.practise(session, game);
  }

  forgetIdleGame(): void {
    this.idled = undefined;
  }

  private watchForSilence(): void {
    const { world, session, deps } = this;
    const idleMs = world?.facts.text?.idleMs;
    this.cancelIdle?.();
    if (!world || world.paused || idleMs === undefined) return;
    this.cancelIdle = deps.clock.after(idleMs + 1, () => {
      deps.log.info(`${this.name} was silent for more than ${idleMs / 1000} s, and is removed`);
      void this.entering(
        session.serial.runUnbounded(async () => {
          if (this.world !== world) return;
          const invite = session.seat?.seating.config.invite;
          await deps.lobby.unseat(session, IDLE);
          this.idled = { invite, game: world.facts.schema.id };
        }),
      );
    });
  }

  private send(text: string | Uint8Array): void {
    if (this.address) this.udp.send(text, this.address);
  }

  objection({ text }: Pick<GameFacts, 'text'>): string | undefined {
    return text ? undefined : 'The game has no text mode';
  }

  seated(seat: Seat): void {
    const { lobby } = this.deps;
    const world = worldOf(seat);
    this.tellLeft(TRANSFERRED.message);
    this.link?.close();
    this.outgrown = this.link ?? this.outgrown;
    this.world = world;
    this.idled = undefined;
    const link = world.openChannel(seat.player ?? SPECTATORS, undefined, {
      output: (data) => {
        if (link !== this.outgrown) this.send(data);
      },
      note: (message, stack) => this.notes.write(this.name, message, stack),
      refused: (reason) => this.send(line('err', reason)),
      paused: (reason) => {
        if (reason !== undefined) this.send(line('err', reason));
        if (world.id !== undefined) this.event(...(reason ? ['paused', world.id, reason] : ['resumed', world.id]));
        this.watchForSilence();
      },
      failed: (fault) => {
        const why = { code: 'crashed', message: `The game's text mode failed: ${fault}` };
        void this.session.serial.runUnbounded(() =>
          this.world === world ? lobby.unseat(this.session, why) : undefined,
        );
      },
    });
    this.link = link;
    if (world.id !== undefined) this.event(seat.player ? 'seated' : 'spectating', world.id);
  }

  /** Datagrams wait for the new seat, and start no practice world. */
  leaving(): void {
    this.exit();
    this.entries++;
    // This comes behind the search for that seat.
    queueMicrotask(() => void this.session.serial.runUnbounded(() => this.entered()));
  }

  unseated({ code, message }: Failure): void {
    this.exit();
    if (UNEXPLAINED.includes(code)) this.send(line('err', message));
    this.tellLeft(message);
  }

  private exit(): void {
    this.link?.close();
    this.cancelIdle?.();
    this.left = this.world?.id ?? this.left;
    this.link = undefined;
    this.world = undefined;
  }

  private tellLeft(message: string): void {
    if (this.left !== undefined) this.event('left', this.left, message);
    this.left = undefined;
  }

  myWorldsChanged(): void {
    this.event('myworlds');
  }

  partyChanged(party: PartyInfo | undefined): void {
    this.event('party', party?.members.length ?? 0);
  }

  partyChat({ from, text }: ChatMessage): void {
    this.event('partychat', from.id, from.name, text);
  }

  chat({ from, text }: ChatMessage): void {
    this.event('chat', from.id, from.name, text);
  }

  accountChanged(account: AccountInfo | undefined): void {
    if (!account) this.event('signed-out');
  }

  report(): WireReport {
    return { wire: this.wire };
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.udp.remove(this);
    void this.deps.sessions.disconnect(this.session).finally(() => this.cancelIdle?.());
  }
}
