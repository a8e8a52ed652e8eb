import { ticksPerThought } from '../../game/api/bot.js';
import { BOT_ACCOUNT, isBot, type Step } from '../../world/engine/step.js';
import type { EmittedEvent, WorldState } from '../../world/engine/world-state.js';
import { migratePayload } from '../../world/journal/migrate-value.js';
import { type BotParent, SeatedBot } from './seated-bot.js';

/** How long a seat stays free before a bot takes it, so that people who are on their way come first. */
const VACANCY_MS = 1000;
/** A large fill is spread out, so that it holds up no tick. */
const JOINS_AT_ONCE = 32;
const JOIN_GAP_MS = 50;
/** How long no bot comes after one has failed, since the next may well fail too. */
const AFTER_FAILURE_MS = 10_000;

export interface BotSeatsParent extends BotParent {
  /** False once the world has ended, and while it is paused or waits for its store. */
  readonly takesSteps: boolean;
  run(step: Step): string | undefined;
  failed(rule: string, outcome: 'skipped', error: unknown): void;
}

/**
 * Keeps a world filled with bots, and gives them their turns. They are outside the world: all that it holds of them is
 * their steps, so a replay runs none, and a world that resumes makes them anew from its roster.
 */
export class BotSeats {
  /** By player, in the order of joining. */
  private readonly bots = new Map<number, SeatedBot>();
  private rosterRevision = -1;
  private reported: number;
  private fillAt = Infinity;
  private failedAt = -Infinity;
  /** How many people there were when `join` last kicked a bot, or threw. No other is offered until that changes. */
  private refusedWith: number | undefined;

  constructor(
    private readonly data: WorldState,
    private readonly parent: BotSeatsParent,
  ) {
    this.reported = data.roster.bots;
  }

  private get seated(): number[] {
    return Array.from(this.data.roster.players.values()).flatMap((seated) => (isBot(seated) ? seated.player : []));
  }

  private get people(): number {
    return this.data.roster.players.size - this.data.roster.bots;
  }

  /** With nobody there, bots must neither keep a world without ticks busy, nor take its last seat or close it. */
  private wanted(people: number): number {
    const { game, botFill, listing } = this.data;
    const { seats, tickMs } = game.schema;
    const fill = game.rules.bot ? Math.min(seats.max, botFill ?? seats.bots ?? 0) : 0;
    if (people) return Math.max(0, fill - people);
    return tickMs && listing.open ? Math.min(fill, seats.max - 1) : 0;
  }

  /** Unseats the bots that are too many once some more people have joined. The newest go first. */
  makeRoom(newcomers: number): void {
    const { roster } = this.data;
    const isCrowded = (): boolean => roster.bots > this.wanted(this.people + newcomers);
    if (!isCrowded()) return;
    for (const player of this.seated.reverse()) if (isCrowded()) this.parent.run({ kind: 'leave', player });
  }

  /** Brings the bots in line with the roster. It runs in each batch, before the frame. */
  settle(): void {
    const { data, parent, bots } = this;
    if (!(data.game.rules.bot || data.roster.bots || this.reported) || !parent.takesSteps) return;
    this.makeRoom(0);
    if (this.refusedWith !== this.people) this.refusedWith = undefined;
    if (!this.hasVacancy) this.fillAt = Infinity;
    else if (this.fillAt === Infinity)
      this.fillAt = Math.max(parent.now + VACANCY_MS, this.failedAt + AFTER_FAILURE_MS);
    else if (this.fillAt <= parent.now) this.fill();
    if (this.rosterRevision === data.roster.revision || !parent.takesSteps) return;
    this.rosterRevision = data.roster.revision;
    for (const player of bots.keys()) if (!data.roster.players.has(player)) bots.delete(player);
    if (bots.size < data.roster.bots) {
      for (const player of this.seated) {
        if (bots.has(player) || !data.roster.players.has(player)) continue;
        try {
          bots.set(player, new SeatedBot(player, data, parent));
        } catch (error) {
          this.drop(player, error);
        }
      }
    }
    if (this.reported !== bots.size) parent.report({ type: 'bots', world: parent.key, count: bots.size });
    this.reported = bots.size;
  }

  private drop(player: number, error: unknown): void {
    const { parent } = this;
    this.bots.delete(player);
    this.failedAt = parent.now;
    this.fillAt = this.failedAt + AFTER_FAILURE_MS;
    parent.failed('bot', 'skipped', error);
    parent.run({ kind: 'leave', player });
  }

  private get hasVacancy(): boolean {
    const { roster, listing } = this.data;
    return listing.open && this.refusedWith === undefined && roster.bots < this.wanted(this.people);
  }

  private fill(): void {
    const { data, parent } = this;
    const { schema } = data.game;
    const names = new Set(Array.from(data.roster.players.values(), ({ name }) => name));
    let number = 0;
    for (let left = JOINS_AT_ONCE; left && this.hasVacancy && parent.takesSteps; left--) {
      while (names.has(`Bot ${++number}`));
      const player = data.roster.lastPlayer + 1;
      parent.run({
        kind: 'join',
        person: { account: BOT_ACCOUNT, name: `Bot ${number}`, guest: true },
        profile: migratePayload(schema.profile, undefined, 'profile'),
        saved: migratePayload(schema.saved, undefined, 'saved'),
      });
      if (!data.roster.players.has(player)) this.refusedWith = this.people;
    }
    this.makeRoom(0);
    this.fillAt = this.hasVacancy ? parent.now + JOIN_GAP_MS : Infinity;
  }

  observe(events: readonly EmittedEvent[]): void {
    for (const bot of this.bots.values()) bot.observe(events);
  }

  /** Lets the bots think whose turn it is. With ticks, call it after each: every bot has a share of them. */
  think(): void {
    const { data, parent } = this;
    const { tickMs } = data.game.schema;
    for (const bot of this.bots.values()) {
      if (!parent.takesSteps || !data.roster.players.has(bot.player)) continue;
      try {
        if (tickMs ? (data.tick + bot.player) % ticksPerThought(tickMs) === 0 : bot.due <= parent.now) bot.takeTurn();
      } catch (error) {
        this.drop(bot.player, error);
      }
      if (bot.isLeaving && data.roster.players.has(bot.player)) parent.run({ kind: 'leave', player: bot.player });
      bot.holdControls();
    }
  }

  /** The time at which a world without ticks has to wake for its bots. */
  get nextDue(): number {
    if (!this.parent.takesSteps) return Infinity;
    let due = this.fillAt;
    for (const bot of this.bots.values()) due = Math.min(due, bot.due);
    return due;
  }
}
