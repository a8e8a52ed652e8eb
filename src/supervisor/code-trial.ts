import { savedName } from '../game/schema/schema.js';
import type { GameFailure } from '../host/protocol/failures.js';
import type { Store } from '../store/store.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import { migratePayload } from '../world/journal/migrate-value.js';
import type { StoredWorld } from '../world/journal/records.js';
import { GameError, gameError, UpgradeError } from './game-error.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import type { HostPool, PooledHost } from './hosts/host-pool.js';

// How a reload tries new code before it trusts it. Each check throws if the reload must be refused.

const RECORDS_AT_ONCE = 500;

/** A host of the new code, and the code that it is to replace. */
export interface Trial {
  readonly pool: HostPool;
  readonly host: PooledHost;
  readonly old: GameFacts;
  readonly next: GameFacts;
}

/** The first of the failures whose rule works in the old code. A fault that is there already holds up no reload. */
async function firstNew(
  { pool, host, old }: Trial,
  failures: readonly GameFailure[],
  tryOld: () => Promise<GameFailure[]>,
): Promise<GameFailure | undefined> {
  if (!failures.length) return undefined;
  const known = await pool
    .load(host, old.bundle)
    .then(tryOld)
    .catch(() => []);
  return failures.find(({ rule }) => !known.some((failure) => failure.rule === rule));
}

export const copyOf = (world: LocalWorldHandle | undefined): Promise<StoredWorld | undefined> | undefined =>
  world?.host?.ask('copy', { world: world.key }).catch(() => undefined);

/** Starts a world that is like a running one. Without any, a game with a level is not tried, since no `load` is run. */
export async function tryNewWorld(trial: Trial, like: StoredWorld | undefined): Promise<void> {
  const { host, old, next } = trial;
  const what = `A new world of ${next.schema.id} fails`;
  if (next.schema.level && !(like && old.schema.level)) return;
  const start = ({ bundle }: GameFacts): Promise<GameFailure[]> => host.ask('tryStart', { bundle, like });
  const failures = await start(next).catch((error) => {
    if (error instanceof HostLost) throw gameError(what, error);
    // What cannot even be made from the running world's options or level is found when that world is tried.
    return [];
  });
  const failure = await firstNew(trial, failures, () => start(old));
  if (failure) throw new GameError(`${what} in ${failure.rule}: ${failure.message}`, failure.stack);
}

/** Tries a copy of a world, which plays on meanwhile. If it is paused, returns a failure that would pause it again. */
export async function tryWorld(
  trial: Trial,
  world: LocalWorldHandle,
  nextLevel?: Uint8Array,
): Promise<GameFailure | undefined> {
  const { pool, host, old, next } = trial;
  const stored = await copyOf(world);
  if (!stored) return undefined;
  const run = ({ bundle }: GameFacts, level?: Uint8Array): Promise<GameFailure[]> =>
    host.ask('tryUpgrade', { bundle, stored, nextLevel: level });
  const failures = await Promise.resolve(stored.records.length > 1 && pool.load(host, old.bundle))
    .then(() => run(next, nextLevel))
    .catch((error) => {
      const { message, detail } = gameError(`${world.name} cannot be upgraded`, error);
      throw new UpgradeError(message, detail, next.schema.id);
    });
  if (world.condition.pause) return failures.find(({ outcome }) => outcome === 'paused');
  const failure = await firstNew(trial, failures, () => run(old));
  if (failure)
    throw new UpgradeError(
      `${world.name} would fail in ${failure.rule}: ${failure.message}`,
      failure.stack,
      next.schema.id,
    );
  return undefined;
}

/** Runs `load` for the worlds that a game lists, which may be asleep. */
export async function tryListedLevels({ host, next: { bundle, schema } }: Trial): Promise<void> {
  const distinct = new Map(Object.entries(schema.worlds ?? {}).map(([key, options]) => [JSON.stringify(options), key]));
  for (const key of distinct.values()) {
    const options = migratePayload(schema.options, schema.worlds?.[key], 'options');
    await host.ask('level', { bundle, options }).catch((error) => {
      throw gameError(`The level of ${schema.id}/${key} does not load`, error);
    });
  }
}

/** Reads every account's saved data with the new code, unless that code reads it just as the old did. */
export async function trySavedData({ host, old, next }: Trial, store: Store): Promise<void> {
  const { id, saved } = next.schema;
  const name = savedName(next.schema);
  const isSame = JSON.stringify(saved) === JSON.stringify(old.schema.saved) && name === savedName(old.schema);
  if (!saved || (isSame && !next.upgradesSaved && !old.upgradesSaved)) return;
  for (let after = 0; ; ) {
    const records = await store.query('savedRecords', name, after, RECORDS_AT_ONCE);
    if (!records.length) return;
    after = records[records.length - 1].account;
    await host.ask('checkSaved', { bundle: next.bundle, records }).catch((error) => {
      throw gameError(`The saved data of ${id} cannot be read`, error);
    });
  }
}
