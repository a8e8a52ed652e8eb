import { type Clock, every } from '../../base/clock.js';
import type { Store } from '../../store/store.js';
import type { Seating } from '../seats/seating.js';
import type { Directory } from '../worlds/directory.js';
import type { Worlds } from '../worlds/worlds.js';
import { MailDelivery } from './delivery.js';
import { LetterReader } from './letter-reader.js';
import type { WorldFinder } from './world-finder.js';

/** How often the store is asked what has been missed. News of a commit come at once, and are lost only with a process. */
export const SWEEP_MS = 5000;
const RETRY_MS = 500;
/** How many worlds are woken at a time, and how many may wait for that. A later sweep finds any others. */
const WAKE_WIDTH = 16;
const MAX_TO_WAKE = 100_000;
const ALARMS_AT_ONCE = 1000;

interface PostmanDeps {
  readonly directory: Directory;
  readonly worlds: Worlds;
  readonly finder: WorldFinder;
  readonly store: Store;
  readonly clock: Clock;
}

interface Round {
  readonly delivery: MailDelivery;
  isRunning: boolean;
  hasNews: boolean;
}

/** Sees that each world gets its mail, and wakes those that sleep for a letter or for their calendar. */
export class Postman {
  private readonly rounds = new WeakMap<Seating, Round>();
  private readonly reader: LetterReader;
  private readonly toWake = new Set<number>();
  private readonly waking = new Set<number>();
  /** Whether more alarms may be due than the last sweep read. */
  private hasMoreAlarms = false;
  private early: { at: number; cancel(): void } | undefined;
  private stopSweeping: (() => void) | undefined;

  constructor(private readonly deps: PostmanDeps) {
    const { directory, clock } = deps;
    this.reader = new LetterReader(deps.store);
    directory.on('alarm', (wakeAt) => this.sweepIn(wakeAt - clock.date()));
    directory.on('listed', (seating, world) =>
      world.on('resumed', () =>
        seating.isLasting || world.firstOptions || this.rounds.has(seating)
          ? this.deliver(seating)
          : this.sweepIn(RETRY_MS),
      ),
    );
  }

  start(): void {
    this.stopSweeping = every(this.deps.clock, SWEEP_MS, () => void this.sweep());
    void this.sweep();
  }

  stop(): void {
    this.stopSweeping?.();
    this.early?.cancel();
    this.stopSweeping = undefined;
    this.toWake.clear();
  }

  /** A world has mail, wherever it is. */
  notify(id: number): void {
    const { directory, worlds } = this.deps;
    const seating = directory.find(id);
    if (seating && !seating.isClosing) this.deliver(seating);
    else if (!worlds.tellOfMail(id)) this.wake(id);
  }

  private deliver(seating: Seating): void {
    const round = this.rounds.get(seating) ?? {
      delivery: new MailDelivery(seating, this.deps.store, this.reader),
      isRunning: false,
      hasNews: false,
    };
    this.rounds.set(seating, round);
    round.hasNews = true;
    if (!round.isRunning) void this.run(seating, round);
  }

  private async run(seating: Seating, round: Round): Promise<void> {
    round.isRunning = true;
    while (round.hasNews) {
      round.hasNews = false;
      try {
        if (await round.delivery.deliverSome()) round.hasNews = true;
      } catch {
        // The letters are still in the store, and whatever has failed is in the log.
        this.sweepIn(RETRY_MS);
      }
    }
    round.isRunning = false;
    // A letter may have come as it went to sleep.
    if (seating.isSleeping || seating.world?.isAsleep) this.sweepIn(0);
  }

  private wake(id: number): void {
    if (this.stopSweeping && this.toWake.size < MAX_TO_WAKE) this.toWake.add(id);
    this.wakeNext();
  }

  private wakeNext(): void {
    const { toWake, waking } = this;
    for (const id of toWake) {
      if (waking.size >= WAKE_WIDTH) return;
      if (waking.has(id)) continue;
      toWake.delete(id);
      waking.add(id);
      void this.wakeOne(id);
    }
    if (waking.size || !this.hasMoreAlarms) return;
    this.hasMoreAlarms = false;
    this.sweepIn(0);
  }

  private async wakeOne(id: number): Promise<void> {
    const { finder, directory } = this.deps;
    // A world that cannot wake has ended, which sends its mail back, or is tried again after the next sweep.
    await finder.awake(id).catch(() => (this.hasMoreAlarms = false));
    const seating = directory.find(id);
    if (seating) this.deliver(seating);
    this.waking.delete(id);
    this.wakeNext();
  }

  private sweepIn(ms: number): void {
    const { clock } = this.deps;
    const at = clock.now() + ms;
    if (!this.stopSweeping || ms > SWEEP_MS || at >= (this.early?.at ?? Infinity)) return;
    this.early?.cancel();
    const cancel = clock.after(ms, () => {
      this.early = undefined;
      void this.sweep();
    });
    this.early = { at, cancel };
  }

  /** If the store fails, the next sweep tries again. */
  private async sweep(): Promise<void> {
    const { store, clock } = this.deps;
    const [withMail, alarms] = await Promise.all([
      store.query('worldsWithMail').catch(() => []),
      store.query('alarms', clock.date() + SWEEP_MS, ALARMS_AT_ONCE).catch(() => []),
    ]);
    const now = clock.date();
    const next = alarms.find(({ wake_at }) => (wake_at as number) > now);
    if (next) this.sweepIn((next.wake_at as number) - now);
    for (const { id, wake_at } of alarms) if ((wake_at as number) <= now) this.wake(id);
    this.hasMoreAlarms = !next && alarms.length === ALARMS_AT_ONCE;
    for (const id of withMail) this.notify(id);
  }
}
