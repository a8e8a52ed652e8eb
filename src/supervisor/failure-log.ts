import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { GameFailure } from '../host/protocol/failures.js';
import type { Store } from '../store/store.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';

/** A failure that comes again is logged at most this often. */
const LOG_EVERY_MS = 60_000;
/** How many places of one world the log tells of in that time. */
const MAX_PLACES = 20;

function consequenceOf({ rule, outcome }: GameFailure): string {
  if (outcome === 'undone') return rule === 'step' ? 'its controls were dropped' : 'was undone';
  if (rule === 'upgradeSaved') return 'the player was given as much of their saved data as fits';
  if (rule === 'onReturned') return 'the letter was dropped';
  return rule === 'bot' ? 'that bot was dropped' : 'the view stays where it was';
}

/** Where games' failures go: to the log, to the store for the admin page, and into a count for the metrics. */
export class FailureLog {
  /** By game, since the server started. */
  readonly undoneSteps = new Map<string, number>();
  private readonly logged = new WeakMap<LocalWorldHandle, Map<string, { at: number; since: number }>>();

  constructor(private readonly deps: { readonly store: Store; readonly clock: Clock; readonly log: Log }) {}

  add(world: LocalWorldHandle, failures: readonly GameFailure[]): void {
    const game = world.facts.schema.id;
    for (const failure of failures) {
      const { outcome, count, rule, message, stack } = failure;
      const isUndone = outcome === 'undone' || outcome === 'paused';
      if (isUndone) this.undoneSteps.set(game, (this.undoneSteps.get(game) ?? 0) + count);
      // The end of a world has a line of its own.
      if (outcome === 'paused') this.deps.log.error(`${world.name} is paused. ${rule} failed: ${message}`, stack);
      else if (outcome !== 'ended') this.logRarely(world, failure);
    }
    if (world.id === undefined) return;
    const rows = failures.map(({ record, ...rest }) => ({
      ...rest,
      seq: record?.seq ?? null,
      steps: record?.data ?? null,
    }));
    // The log has them, and says so too if the store cannot be written.
    this.deps.store.query('addFailures', world.id, rows).catch(() => {});
  }

  private logRarely(world: LocalWorldHandle, failure: GameFailure): void {
    const { clock, log } = this.deps;
    const { rule, message, stack, count } = failure;
    const now = clock.now();
    const key = `${world.facts.bundle} ${failure.key}`;
    const places = this.logged.get(world) ?? new Map<string, { at: number; since: number }>();
    this.logged.set(world, places);
    const known = places.get(key);
    if (known && now - known.at < LOG_EVERY_MS) {
      known.since += count;
      return;
    }
    if (places.size >= MAX_PLACES) for (const [old, { at }] of places) if (now - at >= LOG_EVERY_MS) places.delete(old);
    if (!known && places.size >= MAX_PLACES) return;
    places.set(key, { at: now, since: 0 });
    const times = known ? ` (${known.since + count} times since it was last logged)` : '';
    const what = rule === 'upgradeSaved' ? 'Reading saved data' : rule;
    log.error(`${world.name} plays on. ${what} failed${times}, and ${consequenceOf(failure)}: ${message}`, stack);
  }
}
