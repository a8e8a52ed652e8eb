import { setTimeout as pause } from 'node:timers/promises';
import { messageOf, stackOf } from '../../base/errors.js';
import { connect, TickwellError } from '../../client/node.js';
import type { LiveSeat } from '../../client/seat/live-seat.js';
import type { Session } from '../../client/session/session.js';
import { withLocation } from '../../server/log/console-log.js';
import type { LoadedGame } from '../../world/engine/loaded-game.js';
import type { Followers } from './followers.js';
import type { RunTotals } from './measures.js';
import { SeatDriver } from './seat-driver.js';
import { SeatMeter } from './seat-meter.js';

export interface Plan {
  readonly game: LoadedGame;
  readonly url: string;
  readonly count: number;
  /** How many of the clients decode their view and run the bot. The others follow them. */
  readonly thinkers: number;
  readonly seconds: number;
  readonly link: 'ws' | 'udp';
}

const RECONNECT_MS = 10_000;
/** A world may end just as a bot joins it. */
const JOIN_TRIES = 3;
const REJOIN_MS = 100;
const BY_THE_GAME = ['finished', 'kicked', 'left', 'transferred'];
const CROWDED = { kind: 'no-seat', message: 'Every seat was taken, so the bot only watched' };
const OFF_LINK = { kind: 'no-link', message: 'The UDP link was not in use, so the bot played over WebSocket' };
const PAUSED = { kind: 'paused', message: "The bot's world was still paused at the end" };
const UNFINISHED = { kind: 'disconnected', message: 'The bot was still reconnecting at the end' };

/** One client of a run: it connects as a guest, and plays one world after another. */
export class BotClient {
  failed = false;
  /** Whether the bot has ever had a seat. */
  played = false;
  /** Whether it has ever been sent frames, as a player or a spectator. */
  entered = false;
  private session: Session | undefined;
  private seated: { seat: LiveSeat; meter: SeatMeter; driver: { stop(): void } } | undefined;
  private closed = false;

  constructor(
    private readonly plan: Plan,
    private readonly totals: RunTotals,
    private readonly role: { readonly thinks: boolean; readonly followers: Followers },
    private readonly onFailure: () => void,
  ) {}

  get seat(): LiveSeat | undefined {
    return this.closed ? undefined : this.seated?.seat;
  }

  /** Settles when the bot is in its first world, or has failed. */
  async start(): Promise<void> {
    const { url, link } = this.plan;
    try {
      // A load test is there to show when the server turns players away, so a bot does not try again.
      const patience = { reconnectMs: RECONNECT_MS, retryMs: 0 };
      this.session = await connect(url, { link: link === 'udp' ? 'auto' : 'websocket', ...patience });
    } catch (error) {
      return this.fail(error);
    }
    if (this.closed) return this.session.close();
    this.session.onStatus((status) => {
      if (status === 'reconnecting' && !this.closed) this.totals.error('reconnect', 'The connection was lost');
    });
    await this.enter(this.session);
  }

  private async enter(session: Session): Promise<void> {
    for (let tries = 1; !this.closed; tries++) {
      try {
        return this.sit(session, (await session.play(this.plan.game.schema.id)) as unknown as LiveSeat);
      } catch (error) {
        const { code } = error as TickwellError;
        if (tries === JOIN_TRIES || (code !== 'join-refused' && code !== 'finished')) return this.fail(error);
        await pause(REJOIN_MS);
      }
    }
  }

  private sit(session: Session, seat: LiveSeat): void {
    if (this.closed) return;
    const { thinks, followers } = this.role;
    const meter = new SeatMeter(this.totals, thinks);
    const threw = (error: unknown): void =>
      this.fail(new TickwellError('bot', withLocation(messageOf(error), stackOf(error))));
    const driver = thinks ? new SeatDriver(this.plan.game, seat, this.totals, followers, threw) : followers.add(seat);
    seat.measureWith(meter);
    this.seated = { seat, meter, driver };
    this.entered = true;
    const notePlay = (): void => {
      this.played ||= seat.player !== undefined;
    };
    notePlay();
    seat.onStatus(notePlay);
    seat.onPause(() => {
      meter.setPaused(!!seat.paused);
      if (seat.paused && !this.closed) this.totals.error(PAUSED.kind, seat.paused);
    });
    void seat.closed.then(async ({ code, message }) => {
      driver.stop();
      this.seated = undefined;
      if (!BY_THE_GAME.includes(code)) return this.fail(new TickwellError(code, message));
      if (code === 'kicked') this.totals.error(code, message);
      const next = code === 'transferred' ? (session.seat as unknown as LiveSeat | undefined) : undefined;
      await next?.ready;
      if (next?.schema.id === this.plan.game.schema.id) return this.sit(session, next);
      // The bot knows no other game.
      await next?.leave();
      await pause(REJOIN_MS);
      await this.enter(session);
    });
  }

  private fail(error: unknown): void {
    if (this.closed) return;
    this.failed = true;
    this.totals.error((error as TickwellError).code ?? 'error', messageOf(error));
    this.close();
    this.onFailure();
  }

  /** Counts what is amiss at the end of a run. One that was cut short has given links no time to open. */
  finish(cutShort: boolean): void {
    const { seated, session, plan } = this;
    if (this.closed || !session || !this.entered) return;
    const { tickMs } = plan.game.schema;
    if (tickMs) seated?.meter.finish(tickMs);
    const offLink = !cutShort && plan.link === 'udp' && session.stats.link !== 'udp';
    const fault =
      (session.status === 'reconnecting' && UNFINISHED) ||
      (seated?.seat.paused && PAUSED) ||
      (!this.played && CROWDED) ||
      (offLink && OFF_LINK);
    if (!fault) return;
    this.failed = true;
    this.totals.error(fault.kind, fault.message);
  }

  close(): void {
    this.closed = true;
    this.seated?.driver.stop();
    this.session?.close();
  }
}
