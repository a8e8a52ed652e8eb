import type { Socket } from '../../link/socket.js';
import { failureOf, LobbyError, notInAWorld } from '../../lobby/errors.js';
import type { ClientAddress, LimitHit } from '../../lobby/limits/limits.js';
import type { Session, SessionClient } from '../../lobby/sessions/session.js';
import { type Seat, worldOf } from '../../lobby/sessions/session.js';
import type { WorldHandle } from '../../supervisor/handles/world-handle.js';
import { GameCodec } from '../../wire/codecs/game-codec.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type { WireReport } from '../../wire/messages/admin.js';
import { type ClientInput, decodeInput } from '../../wire/messages/input.js';
import {
  type AccountInfo,
  type ChatMessage,
  Close,
  type Commands,
  type Failure,
  type Match,
  PROTOCOL_VERSION,
  type QueueProgress,
  type ServerMessage,
  type UdpGrant,
} from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import type { IdentifyUser } from '../http/site-sign-in.js';
import type { ConnectionRates } from '../network/connection-rates.js';
import { parsed } from '../request-fields.js';
import { handleInLobby } from './commands.js';
import { watchList } from './list-watch.js';
import { envelopeOf, requestSchema, type SdkRequest } from './request-schemas.js';
import { type Audible, watchSilence } from './silence-watch.js';
import type { Follower, WorldFeeds } from './world-feeds.js';

const TURN_AWAY_MS = 1000;
const AWAITING_PLAYERS = 'The server is back, and waits a moment for the other players';
const SAY_HELLO = `Begin with ${JSON.stringify({ id: 1, command: 'hello', protocol: PROTOCOL_VERSION })}`;

/** What a session needs of its connection: a socket that copies what it sends, and can move to a datagram link. */
export interface SessionConnection extends Socket, Audible {
  readonly rates: ConnectionRates;
  /** Whether the client has said that it can join the pieces of a long message. */
  takesPieces: boolean;
  grantUdp(): UdpGrant;
  answerWebRtc(offer: string): string;
  report(): WireReport;
}

/** One client of the SDK: it translates JSON commands onto the lobby, and passes inputs and frames. */
export class SdkSession implements SessionClient, Follower {
  private readonly session: Session;
  private seat: Seat | undefined;
  /** Rises each time that the session enters a world. A spectator who is given a seat keeps the number. */
  private seatNumber = 0;
  /** The newest id of each kind of input under this seat number. One that is not above it has been passed on already. */
  private lastIds = { input: 0, controls: 0 };
  private unfollow: (() => void) | undefined;
  private stopWatchingSilence: (() => void) | undefined;
  private unwatch: (() => void) | undefined;
  private greeted = false;
  private isClosed = false;
  private readonly stopAwaitingHello: () => void;
  private cancelTurnAway: (() => void) | undefined;

  constructor(
    name: string,
    private readonly connection: SessionConnection,
    private readonly feeds: WorldFeeds,
    private readonly deps: GatewayDeps,
    private readonly identifyUser?: IdentifyUser,
    readonly from?: ClientAddress,
  ) {
    this.session = deps.sessions.connect(name, this);
    const { limits } = deps;
    this.stopAwaitingHello = deps.clock.after(limits.max.halfOpenSeconds * 1000, () => {
      limits.count('halfOpenSeconds', from);
      connection.close(Close.broken, `No hello came in ${limits.max.halfOpenSeconds} s. ${SAY_HELLO}`);
    });
  }

  /** Throws a `WireError` for a message that no SDK would send. */
  receive(message: string | Uint8Array): void {
    const { rates } = this.connection;
    if (typeof message !== 'string') return this.input(message, rates.input(message.length));
    const request = envelopeOf(message);
    const hit = rates.command(message.length);
    if (hit) this.notify({ type: 'failure', id: request.id, failure: { code: hit.code, message: hit.message } });
    else void this.answer(request);
  }

  closed(dropped: boolean): void {
    this.stopAwaitingHello();
    this.cancelTurnAway?.();
    this.isClosed = true;
    this.stopWatchingSilence?.();
    this.unfollow?.();
    void this.deps.sessions.disconnect(this.session, dropped).then(() => this.unwatch?.());
  }

  private decode(world: WorldHandle | undefined, message: Uint8Array): ClientInput | undefined {
    const codec = world && GameCodec.of(world.facts.schema);
    return decodeInput(codec, message, (to) => to.seat === this.seatNumber && to.epoch === world?.epoch);
  }

  private input(message: Uint8Array, hit: LimitHit | undefined): void {
    const { seat } = this;
    const world = seat && worldOf(seat);
    const input = this.decode(world, message);
    if (!input || !world || input.id <= this.lastIds[input.kind]) return;
    this.lastIds[input.kind] = input.id;
    const reason = hit?.message ?? (seat.player ? world.input(seat.player, message) : 'A spectator cannot play');
    if (reason !== undefined && input.kind === 'input')
      this.notify({ type: 'dropped', seat: this.seatNumber, id: input.id, reason });
  }

  private notify(message: ServerMessage): void {
    this.connection.send(JSON.stringify(message));
  }

  private async answer({ id, ...rest }: { id: number; command?: unknown }): Promise<void> {
    try {
      const result = await this.resultOf(parsed(requestSchema, rest));
      this.notify({ type: 'reply', id, result: result ?? null });
    } catch (error) {
      const failure = failureOf(error, this.deps.log);
      this.notify({ type: 'failure', id, failure });
      if (failure.code === 'banned' && rest.command === 'hello') this.turnAway(failure);
    }
  }

  /** An SDK closes the connection itself when its `hello` fails. Any other client has a moment to read why. */
  private turnAway(why: Failure): void {
    this.cancelTurnAway ??= this.deps.clock.after(TURN_AWAY_MS, () => this.expel(why));
  }

  private async resultOf(request: SdkRequest): Promise<unknown> {
    const { session } = this;
    if (request.command === 'ping') return null;
    // Judged on arrival, so that commands may follow `hello` without waiting for its answer.
    if (request.command !== 'hello') {
      if (!this.greeted) throw new LobbyError('protocol', SAY_HELLO);
    } else if (request.protocol === PROTOCOL_VERSION) {
      this.greeted = true;
      session.instance ??= request.instance;
      this.connection.takesPieces ||= !!request.pieces;
      this.stopAwaitingHello();
    }
    if (request.command !== 'queue') return session.serial.run(() => this.handle(request));
    // Only taking the ticket is a turn, so that the session's other commands go on during the wait.
    return (await session.serial.run(() => this.enqueue(request))).matched;
  }

  private async enqueue({ game, options, resume }: Commands['queue'][0]): Promise<{ matched: Match | Promise<Match> }> {
    const { lobby } = this.deps;
    const matched = resume && (await lobby.matchToResume(this.session, game, { options, resume }));
    const tell = (progress: QueueProgress): void => this.notify({ type: 'queued', progress });
    return matched ? { matched } : lobby.enqueue(this.session, game, options, tell);
  }

  private async handle(
    request: Exclude<SdkRequest, { command: 'ping' | 'queue' }>,
  ): Promise<Commands[keyof Commands][1] | void> {
    const { session } = this;
    const { lobby, listUpdates, limits } = this.deps;
    if ('seat' in request && (request.seat ?? this.seatNumber) !== this.seatNumber) throw notInAWorld();
    switch (request.command) {
      case 'join':
        await lobby.join(session, request.world, request);
        return { seat: this.seatNumber };
      case 'play':
        await lobby.play(session, request.game, request);
        return { seat: this.seatNumber };
      case 'watchWorlds':
        this.unwatch?.();
        this.unwatch = watchList(listUpdates, request, this.connection);
        return;
      case 'udp':
        return this.connection.grantUdp();
      case 'webrtc':
        limits.enforce('addressOffersPerSecond', this.from);
        return { answer: this.connection.answerWebRtc(request.offer) };
      default:
        return handleInLobby(request, session, this.deps, this.identifyUser);
    }
  }

  dropped(message: Uint8Array, reason: string): void {
    const world = this.seat && worldOf(this.seat);
    const input = this.decode(world, message);
    if (input) this.notify({ type: 'dropped', seat: this.seatNumber, id: input.id, reason });
  }

  chat(message: ChatMessage): void {
    this.notify({ type: 'chat', message });
  }

  accountChanged(account: AccountInfo | undefined): void {
    this.notify({ type: 'account', account });
  }

  expel({ message }: Failure): void {
    this.connection.close(Close.refused, message);
  }

  report(): WireReport {
    return this.connection.report();
  }

  seated(seat: Seat): void {
    if (!this.seat) {
      this.seatNumber++;
      this.lastIds = { input: 0, controls: 0 };
    }
    this.unfollow?.();
    this.seat = seat;
    this.unfollow = this.feeds.follow(worldOf(seat), seat.player ?? SPECTATORS, this);
  }

  unseated(why: Failure): void {
    this.unfollow?.();
    this.stopWatchingSilence?.();
    this.seat = undefined;
    this.notify({ type: 'unseated', seat: this.seatNumber, why });
  }

  begin(): void {
    const seat = this.seat as Seat;
    const { id, epoch, facts, options, levelMessage, paused, awaitsPlayers } = worldOf(seat);
    this.notify({
      type: 'seated',
      seat: this.seatNumber,
      world: id as number,
      invite: seat.seating.config.invite,
      epoch,
      player: seat.player,
      schema: facts.schema,
      options,
      paused: paused ?? (awaitsPlayers ? AWAITING_PLAYERS : undefined),
    });
    if (levelMessage) this.connection.send(levelMessage);
    this.watchSilence(seat);
  }

  private watchSilence(seat: Seat): void {
    const world = worldOf(seat);
    const { player } = seat;
    const { silenceMs } = world.facts.schema.seats;
    this.stopWatchingSilence?.();
    if (!player || !silenceMs || this.isClosed) return;
    this.stopWatchingSilence = watchSilence(this.deps.clock, silenceMs, this.connection, (connected) =>
      world.tell({ type: 'presence', player, connected }),
    );
  }

  paused(reason: string): void {
    this.notify({ type: 'paused', seat: this.seatNumber, reason });
  }

  unpaused(): void {
    this.notify({ type: 'unpaused', seat: this.seatNumber });
  }

  send(frame: Uint8Array): void {
    this.connection.send(frame);
  }

  backlog(): number {
    return this.connection.backlog();
  }

  giveUp(): void {
    this.deps.limits.count('unreadFrames', this.from);
    this.connection.close(Close.tooSlow, 'The client fell too far behind');
  }
}
