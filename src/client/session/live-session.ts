import {
  type AccountInfo,
  type Commands,
  type Failure,
  type GameInfo,
  type Identity,
  type Leaderboard,
  PROTOCOL_VERSION,
  type QueueProgress,
  type WorldInfo,
} from '../../wire/messages/lobby.js';
import { Connection, type ConnectionDeps, type Notice } from '../connection/connection.js';
import { TickwellError } from '../error.js';
import { Listeners } from '../listeners.js';
import { LiveSeat } from '../seat/live-seat.js';
import type { KeptIdentity } from './identity.js';
import type { SessionStatus, Stats } from './session.js';

export interface SessionDeps extends ConnectionDeps {
  readonly identity?: KeptIdentity;
  readonly token?: string;
  wayTo?(gateway: string): Partial<ConnectionDeps>;
  /** How long to keep trying after the connection is lost. */
  readonly reconnectMs: number;
}

interface EntryParams {
  readonly game?: Named;
  readonly options?: object;
  readonly filter?: object;
  readonly private?: boolean;
  readonly spectate?: boolean;
  readonly request?: unknown;
  onProgress?(progress: QueueProgress): void;
}

type Named = { id: string } | string;
type Stop = () => void;

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
const LEFT: Failure = { code: 'left', message: 'You left the world' };

const idOf = (game: Named): string => (typeof game === 'string' ? game : game.id);

/** The workings of a session. `Session` describes its public part. */
export class LiveSession {
  status: SessionStatus = 'connected';
  account: AccountInfo | undefined;
  token: string | undefined;
  #connection!: Connection;
  /** The cluster's other gateways. */
  #gateways: string[] = [];
  #established = false;
  private seat: LiveSeat | undefined;
  /** The number that this connection knows the seat by. It is absent while the seat is being taken back. */
  #seatNumber: number | undefined;
  /** Why the last seat closed. That can come ahead of the answer to its join. */
  #lastClosing = LEFT;
  #params: EntryParams = {};
  #entering: Promise<unknown> = Promise.resolve();
  /** Settles when the session is somebody, so that commands given together make one guest. */
  #arriving: Promise<unknown> = Promise.resolve();
  #reconnecting: Promise<void> | undefined;
  #wake: (() => void) | undefined;
  /** Whether another tab may be the guest that the browser keeps. */
  #isSecondTab = false;
  readonly #listeners = new Listeners();

  static async open(deps: SessionDeps): Promise<LiveSession> {
    const session = new LiveSession(deps);
    const given = deps.token ? { token: deps.token } : (deps.identity?.recall() ?? {});
    await session.#dial(given);
    if (deps.token && !session.account) {
      session.close();
      throw new TickwellError('authentication-failed', 'The server does not know this token');
    }
    session.#established = true;
    return session;
  }

  private constructor(private readonly deps: SessionDeps) {}

  get stats(): Stats {
    return this.#connection.stats;
  }

  async #dial(identity: { token?: string; unlessInUse?: boolean }, gateway?: string): Promise<void> {
    const connection = await Connection.open(
      { ...this.deps, ...(gateway && this.deps.wayTo?.(gateway)) },
      {
        notice: (notice) => this.notice(notice),
        binary: (message) => this.seat?.receive(message),
        lost: (reason, final) => this.#lost(reason, final),
      },
    );
    this.#connection = connection;
    try {
      const {
        account,
        inUse,
        bySite,
        gateways = [],
      } = await connection.ask('hello', { protocol: PROTOCOL_VERSION, ...identity });
      this.#gateways = gateways;
      this.token = bySite ? undefined : identity.token;
      this.#setAccount(account, inUse);
      this.#isSecondTab ||= inUse === true;
      if (this.token) this.deps.identity?.keep(this.token, false);
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  private async ask<Name extends keyof Commands>(command: Name, args: Commands[Name][0]): Promise<Commands[Name][1]> {
    if (this.#reconnecting) await this.#reconnecting;
    return this.#connection.ask(command, args);
  }

  /** Without an account the token has ended, unless it is `inUse` by another tab. */
  #setAccount(account: AccountInfo | undefined, inUse?: boolean): void {
    const changed = JSON.stringify(account) !== JSON.stringify(this.account);
    this.account = account;
    if (!account) {
      if (!inUse) this.deps.identity?.forget(this.token);
      this.token = undefined;
    }
    if (changed) this.#listeners.call('account', account);
  }

  #become = ({ account, token }: Identity): AccountInfo => {
    this.token = token;
    this.deps.identity?.keep(token, !account.guest || !this.#isSecondTab);
    this.#setAccount(account);
    return account;
  };

  /** Makes the session a guest, if it is nobody. */
  #arrive(name?: string): Promise<unknown> {
    const arrival = this.#arriving.then(() => this.account ?? this.ask('guest', { name }).then(this.#become));
    this.#arriving = arrival.catch(() => {});
    return arrival;
  }

  /** For a command that answers nothing. */
  async #tell<Name extends keyof Commands>(command: Name, args: Commands[Name][0]): Promise<void> {
    await this.ask(command, args);
  }

  signIn = (name: string, password: string): Promise<AccountInfo> =>
    this.ask('signIn', { name, password }).then(this.#become);
  register = (name: string, password: string): Promise<AccountInfo> =>
    this.ask('register', { name, password }).then(this.#become);
  signInWithJwt = (jwt: string): Promise<AccountInfo> => this.ask('signInWithJwt', { jwt }).then(this.#become);
  setName = (name: string): Promise<AccountInfo> => this.#arrive(name).then(() => this.ask('setName', { name }));
  signOut = (scope?: object): Promise<void> => this.#tell('signOut', { ...scope });
  changePassword = (password: string, newPassword: string): Promise<void> =>
    this.#tell('changePassword', { password, newPassword });
  deleteAccount = (password?: string): Promise<void> => this.#tell('deleteAccount', { password });
  games = (): Promise<GameInfo[]> => this.ask('games', {});
  worlds = (): Promise<WorldInfo[]> => this.ask('worlds', {});
  invitation = (invite: string): Promise<WorldInfo> => this.ask('invitation', { invite });
  leaderboard = (game: Named, query?: object): Promise<Leaderboard> =>
    this.ask('leaderboard', { ...query, game: idOf(game) });
  saved = (game: Named): Promise<object> => this.#arrive().then(() => this.ask('saved', { game: idOf(game) }));
  mute = (account: number, muted = true): Promise<void> => this.#tell('mute', { account, muted });
  muted = (): Promise<AccountInfo[]> => this.ask('muted', {});
  run = (game: Named, options?: object): Promise<WorldInfo> => this.ask('run', { game: idOf(game), options });
  kill = (world: number): Promise<void> => this.#tell('kill', { world });
  leaveQueue = (): Promise<void> => this.#arriving.then(() => this.#tell('unqueue', {}));
  onStatus = (listener: () => void): Stop => this.#listeners.add('status', listener);
  onAccount = (listener: () => void): Stop => this.#listeners.add('account', listener);

  onWorlds(listener: () => void): Stop {
    const stop = this.#listeners.add('worlds', listener);
    this.#watchWorlds();
    return () => {
      stop();
      this.#watchWorlds();
    };
  }

  #watchWorlds(): void {
    this.ask('watchWorlds', { on: this.#listeners.has('worlds') }).catch(() => {});
  }

  join(world: number | string, params: EntryParams = {}): Promise<LiveSeat> {
    const { game, spectate, request } = params;
    return this.#enter(params, () => this.ask('join', { world, game: game && idOf(game), spectate, request }));
  }

  play(game: Named, params: EntryParams = {}): Promise<LiveSeat> {
    return this.#enter(params, () => this.ask('play', { ...params, game: idOf(game) }));
  }

  follow(game: Named, query: string, params: EntryParams = {}): Promise<LiveSeat> {
    const asked = new URLSearchParams(query);
    const world = asked.get('invite') ?? (asked.has('world') && Number(asked.get('world')));
    if (world === false) return this.play(game, { ...params, private: asked.has('private') });
    const join = (spectate: boolean) => this.join(world, { ...params, game, spectate });
    return join(asked.has('spectate')).catch((error: TickwellError) =>
      error.code === 'world-full' ? join(true) : Promise.reject(error),
    );
  }

  async queue(game: Named, params: EntryParams = {}): Promise<LiveSeat> {
    await this.#arrive();
    const stop = this.#listeners.add('queued', (progress) => params.onProgress?.(progress));
    const { invite } = await this.ask('queue', { game: idOf(game), options: params.options }).finally(stop);
    return this.join(invite, params);
  }

  #enter(params: EntryParams, ask: () => Promise<unknown>): Promise<LiveSeat> {
    const entry = this.#entering.then(async () => {
      await this.#arrive();
      await ask();
      const { seat } = this;
      this.#params = params;
      await seat?.ready;
      if (seat?.hasState) return seat;
      const { code, message } = (await seat?.closed) ?? this.#lastClosing;
      throw new TickwellError(code, message);
    });
    this.#entering = entry.catch(() => {});
    return entry;
  }

  close(): void {
    this.#end({ code: 'left', message: 'The session was closed' });
  }

  #end(why: Failure): void {
    this.#connection.close();
    this.#closeSeat(why);
    this.#setStatus('closed');
    this.#wake?.();
  }

  #closeSeat(why: Failure): void {
    this.#lastClosing = why;
    this.seat?.close(why);
    this.seat = undefined;
  }

  private async leave(): Promise<void> {
    const { seat } = this;
    // A seat that has gone meanwhile needs no leaving, and one whose connection is lost is given up after its hold.
    await this.ask('leave', {}).catch(() => {});
    if (this.seat === seat) this.#closeSeat(LEFT);
  }

  private notice(notice: Notice): void {
    if (notice.type === 'dropped') this.seat?.inputs.settle(notice.id, notice.reason);
    else if (notice.type === 'unseated') this.#closeSeat(notice.why);
    else if (notice.type === 'paused') this.seat?.setPaused(notice.reason);
    else if (notice.type === 'chat') this.seat?.listeners.call('chat', notice.message);
    else if (notice.type === 'queued') this.#listeners.call('queued', notice.progress);
    else if (notice.type === 'worlds') this.#listeners.call('worlds', notice.worlds);
    else if (notice.type === 'account') this.#setAccount(notice.account);
    else if (notice.type === 'seated') {
      if (this.seat && (this.#seatNumber ?? notice.seat) === notice.seat) this.seat.renew(notice);
      else {
        this.#closeSeat(LEFT);
        const { clock } = this.deps;
        this.seat = new LiveSeat(notice, {
          clock,
          transmit: (message) => this.#connection.send(message),
          leave: () => this.leave(),
          say: (text) => this.#tell('say', { text }),
          roundTripMs: () => this.stats.roundTripMs,
        });
      }
      this.#seatNumber = notice.seat;
      this.#connection.wantLink();
    }
  }

  #lost(message: string, final: boolean): void {
    if (this.status === 'closed' || !this.#established) return;
    if (final) return this.#end({ code: 'disconnected', message });
    this.#seatNumber = undefined;
    this.seat?.interrupt();
    this.#setStatus('reconnecting');
    this.#reconnecting ??= this.#reconnect(message).finally(() => {
      this.#reconnecting = undefined;
    });
  }

  async #reconnect(message: string): Promise<void> {
    const { clock, reconnectMs } = this.deps;
    const giveUpAt = clock.now() + reconnectMs;
    const isWanted = (): boolean => this.status !== 'closed';
    for (
      let pause = FIRST_RETRY_MS, tries = 0;
      isWanted() && clock.now() < giveUpAt;
      pause = Math.min(LONGEST_RETRY_MS, pause * 1.5)
    ) {
      // Pauses differ, so that a restarted server's clients do not all come back in one moment.
      await new Promise<void>((resolve) => {
        const cancel = clock.after(pause * (0.5 + Math.random() / 2), resolve);
        this.#wake = () => resolve(cancel());
      });
      try {
        // Every other try is at the address that was given, which may be a load balancer's.
        const gateway = tries++ % 2 ? this.#gateways[(tries / 2) % this.#gateways.length] : undefined;
        if (isWanted()) await this.#dial({ token: this.token }, gateway);
        if (!isWanted()) break;
        await this.#retakeSeat();
        if (this.#listeners.has('worlds')) this.#watchWorlds();
        return this.#setStatus('connected');
      } catch (error) {
        if (/^(protocol|banned)/.test((error as TickwellError).code)) return this.#end(error as TickwellError);
      }
    }
    this.#end({ code: 'disconnected', message });
  }

  async #retakeSeat(): Promise<void> {
    if (!this.seat) return;
    const { invite, player } = this.seat;
    const { spectate, request } = this.#params;
    await this.#connection
      .ask('join', { world: invite, spectate, request, resume: player !== undefined })
      .catch((error: TickwellError) => {
        if (error.code === 'disconnected') throw error;
        this.#closeSeat(
          error.code === 'unknown-invite'
            ? { code: 'ended', message: 'The world ended while you were away' }
            : { code: error.code, message: error.message },
        );
      });
  }

  #setStatus(status: SessionStatus): void {
    if (status === this.status || this.status === 'closed') return;
    this.status = status;
    this.#listeners.call('status', status);
  }
}
