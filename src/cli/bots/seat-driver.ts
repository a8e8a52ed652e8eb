import { systemClock } from '../../base/clock.js';
import type { LiveSeat } from '../../client/seat/live-seat.js';
import { reactionMs, ticksPerThought } from '../../game/api/bot.js';
import { BotRunner } from '../../host/bots/bot-runner.js';
import type { LoadedGame } from '../../world/engine/loaded-game.js';
import type { Followers } from './followers.js';
import type { RunTotals } from './measures.js';

/** Lets a game's bot play one seat of the SDK. It stops for good at the bot's first exception. */
export class SeatDriver {
  private runner: BotRunner | undefined;
  private player: number | undefined;
  private nextTick = 0;
  private cancelThought: (() => void) | undefined;
  private stopped = false;

  constructor(
    private readonly game: LoadedGame,
    private readonly seat: LiveSeat,
    private readonly totals: RunTotals,
    private readonly followers: Followers,
    private readonly threw: (error: unknown) => void,
  ) {
    for (const name of Object.keys(game.schema.events)) {
      seat.onEvent(name, (payload = {}) => this.attempt((runner) => runner.hear(name, payload)));
    }
    // Frames come in bunches when this process is behind. Answering only the last of each lets it catch up.
    let isQueued = false;
    const answer = (): void => {
      isQueued = false;
      this.attempt(this.afterFrame);
    };
    seat.onFrame(() => {
      if (!isQueued) process.nextTick(answer);
      isQueued = true;
    });
  }

  stop(): void {
    this.stopped = true;
    this.cancelThought?.();
  }

  private readonly afterFrame = (runner: BotRunner): void => {
    const { seat } = this;
    const { tickMs } = seat.schema;
    if (!tickMs) {
      this.cancelThought ??= systemClock.after(reactionMs(runner.random), () => {
        this.cancelThought = undefined;
        this.attempt((current) => current.think());
      });
      return;
    }
    // A recovery can turn the tick back.
    const period = ticksPerThought(tickMs);
    if (seat.tick >= this.nextTick || seat.tick < this.nextTick - period) {
      // Each player has a turn of their own, so that the bots do not all think in the same tick.
      this.nextTick = seat.tick + period - ((seat.tick + (this.player as number)) % period);
      runner.think();
      if (runner.controls) this.followers.control(runner.controls);
    }
    if (runner.controls) seat.control(runner.controls);
  };

  private attempt(action: (runner: BotRunner) => void): void {
    if (this.stopped || this.seat.status !== 'playing' || this.seat.paused) return;
    try {
      if (!this.runner || this.player !== this.seat.player) this.runner = this.makeRunner();
      action(this.runner);
      if (!this.runner.isLeaving) return;
      this.stop();
      void this.seat.leave();
    } catch (error) {
      this.stop();
      this.threw(error);
    }
  }

  private makeRunner(): BotRunner {
    const { game, seat } = this;
    this.player = seat.player;
    return new BotRunner(game.rules, {
      player: seat.player as number,
      options: seat.options,
      level: seat.level,
      time: () => (seat.schema.tickMs ? seat.time : seat.serverTime),
      state: () => seat.state,
      mine: () => seat.mine,
      send: (name, payload) => {
        void seat.send(name, payload).then((result) => {
          if (!result.ok && !this.stopped && seat.status !== 'closed' && !seat.paused)
            this.totals.error('rejected', result.reason);
        });
        this.followers.send(name, payload);
      },
      checkControls: game.check.controls,
    });
  }
}
