import { systemClock } from '../../base/clock.js';
import { BotClient, type Plan } from './bot-client.js';
import { Followers } from './followers.js';
import { RunTotals, rounded } from './measures.js';
import type { Report } from './report.js';

/** The next bot joins when one of these is in, so the ramp goes at the pace that server and generator can take. */
const JOINS_AT_ONCE = 100;
/** Past either of these, the generator's own queue is a large part of what it measures. */
const BUSY_UTILISATION = 0.9;
const BUSY_DELAY_MS = 40;

/** One run: it ramps the bots in, measures for a while, and takes them out. */
export class Swarm {
  private readonly totals = new RunTotals();
  private readonly clients: BotClient[] = [];
  private readonly followers: Followers[] = [];
  private phase: 'joining' | 'measuring' | 'over' = 'joining';
  private interrupted = false;
  private failures = 0;
  private end!: () => void;
  private readonly ended = new Promise<void>((resolve) => {
    this.end = resolve;
  });

  constructor(private readonly plan: Plan) {}

  readonly interrupt = (): void => {
    this.interrupted = true;
    this.end();
  };

  async run(): Promise<Report> {
    const { totals, plan, clients } = this;
    await Promise.race([this.ended, Promise.all(Array.from({ length: JOINS_AT_ONCE }, () => this.joinInTurn()))]);
    const joinSeconds = totals.measures.seconds;
    if (!this.interrupted && this.failures < plan.count) {
      this.phase = 'measuring';
      totals.restart();
      const cancel = systemClock.after(plan.seconds * 1000, this.end);
      await this.ended;
      cancel();
    }
    this.phase = 'over';
    totals.measures.stop();
    for (const client of clients) client.finish(this.interrupted);
    const report = this.report(joinSeconds);
    for (const client of clients) client.close();
    return report;
  }

  private async joinInTurn(): Promise<void> {
    const { plan, clients } = this;
    while (this.phase === 'joining' && clients.length < plan.count) {
      const followers = (this.followers[clients.length % plan.thinkers] ??= new Followers());
      const role = { thinks: clients.length < plan.thinkers, followers };
      const client = new BotClient(plan, this.totals, role, () => ++this.failures === plan.count && this.end());
      clients.push(client);
      await client.start();
    }
  }

  private count(holds: (client: BotClient) => boolean): number {
    return this.clients.filter(holds).length;
  }

  progress(): string {
    const { plan, totals } = this;
    const { seconds, frames, controlLatency, inputLatency, utilisation } = totals.measures;
    const active = this.count(({ seat }) => seat?.status === 'playing' && !seat.paused);
    const paused = this.count(({ seat }) => !!seat?.paused);
    const playing = `${active}/${plan.count} playing${paused ? `, ${paused} paused` : ''}`;
    const errors = `${totals.errors.reduce((sum, { count }) => sum + count, 0)} errors`;
    if (this.phase === 'joining') return `Joining: ${playing}, ${errors}`;
    const rate = frames / seconds / (this.count(({ entered }) => entered) || 1);
    const latency = controlLatency.percentiles() ?? inputLatency.percentiles();
    return [
      `${Math.floor(seconds)}/${plan.seconds} s: ${playing}`,
      `${rate.toFixed(1)} frames/s`,
      ...(latency ? [`p99 ${Math.round(latency.p99)} ms`] : []),
      errors,
      `${Math.round(utilisation * 100)}% busy`,
    ].join(', ');
  }

  private report(joinSeconds: number): Report {
    const { plan, totals } = this;
    const { measures } = totals;
    const { seconds, utilisation, loopDelayP99Ms } = measures;
    const { id, tickMs } = plan.game.schema;
    const entered = this.count(({ entered }) => entered);
    const each = (total: number): number => rounded(total / seconds / (entered || 1));
    return {
      game: id,
      link: plan.link,
      seconds: rounded(seconds, 2),
      joinSeconds: rounded(joinSeconds, 2),
      interrupted: this.interrupted,
      bots: {
        asked: plan.count,
        played: this.count(({ played }) => played),
        failed: this.count(({ failed }) => failed),
      },
      thinkers: plan.thinkers,
      worlds: new Set(this.clients.flatMap(({ seat }) => seat?.world ?? [])).size,
      inputLatencyMs: measures.inputLatency.percentiles(),
      controlLatencyMs: measures.controlLatency.percentiles(),
      frameGapMs: tickMs ? measures.frameGaps.percentiles() : null,
      frames: {
        count: measures.frames,
        perBotPerSecond: each(measures.frames),
        tickRate: tickMs ? rounded(1000 / tickMs) : null,
      },
      bytes: {
        received: measures.bytesReceived,
        sent: measures.bytesSent,
        receivedPerBotPerSecond: each(measures.bytesReceived),
        sentPerBotPerSecond: each(measures.bytesSent),
      },
      generator: {
        utilisation: rounded(utilisation, 2),
        loopDelayP99Ms: rounded(loopDelayP99Ms),
        bottleneck: entered > 0 && (utilisation > BUSY_UTILISATION || loopDelayP99Ms > BUSY_DELAY_MS),
      },
      errors: totals.errors,
    };
  }
}
