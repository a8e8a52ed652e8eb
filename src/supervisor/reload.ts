import { savedName } from '../game/schema/schema.js';
import type { GameFailure } from '../host/protocol/failures.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Bundle } from './bundle-store.js';
import { copyOf, tryListedLevels, tryNewWorld, trySavedData, tryWorld } from './code-trial.js';
import { GameError, gameError } from './game-error.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import type { PooledHost } from './hosts/host-pool.js';
import { inParallel } from './in-parallel.js';
import { changedLevel, takesNewLevels } from './levels.js';
import { originOf, withOrigin } from './packages/origin.js';
import type { Supervisor } from './supervisor.js';

/** How many worlds move at a time. Each waits for the others of its turn, so this bounds the pause. */
const MOVE_WIDTH = 4;

/** A world with this many rows and timers holds up the host that it moves to for about three ticks. */
export const SLOW_MOVE_ENTRIES = 10_000;

/** A game's code, and the file that it was built from. */
export interface GameCode extends Bundle {
  readonly file: string;
  /** Where that file's links led. */
  readonly home: string;
}

export interface ReloadSummary {
  readonly added: string[];
  readonly changed: string[];
  readonly removed: string[];
  /** The worlds that were moved to changed code, and those that stayed on old code because their upgrade failed. */
  readonly upgraded: number;
  readonly leftBehind: number[];
  /** How many worlds of the changed games are asleep. The new code was not tried on them, and each upgrades as it wakes. */
  readonly asleep: number;
  /** The paused worlds that the new code has resumed, and those that it would only pause again. */
  readonly resumed: number[];
  readonly stillPaused: number[];
  readonly longestPauseMs: number;
}

async function loadAll(
  { pool, deps }: Supervisor,
  hosts: readonly PooledHost[],
  code: readonly GameCode[],
): Promise<Map<string, GameFacts>> {
  const games = new Map<string, GameFacts>();
  const paths = new Map<string, string>();
  for (const game of code) {
    // Code that needs the disk is stored with its game's id, by which it later finds the game's present file.
    const needsDisk = !!originOf(game.code);
    await (needsDisk ? deps.bundleStore.stage(game) : deps.bundleStore.put(game));
    const [facts] = await Promise.all(hosts.map((host) => pool.load(host, game.hash, game.home))).catch((error) => {
      throw gameError(`${game.file} does not load`, error);
    });
    const { id } = facts.schema;
    if (needsDisk) await deps.bundleStore.put({ ...game, code: withOrigin(game.code, { game: id }) });
    if (games.has(id)) throw new GameError(`Two games have the id "${id}". The second is ${game.file}`);
    for (const path of facts.adapterPaths) {
      if (paths.has(path))
        throw new GameError(`The games "${paths.get(path)}" and "${id}" both have an adapter at ${path}`);
      paths.set(path, id);
    }
    games.set(id, facts);
  }
  requireOneVersion([...games.values()]);
  return games;
}

/** A record says which version it is for, so games that share one would otherwise upgrade it again and again. */
function requireOneVersion(games: readonly GameFacts[]): void {
  for (const { schema } of games.filter(({ upgradesSaved }) => upgradesSaved)) {
    const other = games.find(
      (each) =>
        each.schema.saved && savedName(each.schema) === savedName(schema) && each.schema.version !== schema.version,
    );
    if (other)
      throw new GameError(
        `The games "${schema.id}" and "${other.schema.id}" share saved data that has an upgradeSaved. Give them the same version`,
      );
  }
}

/** The new levels of the lasting worlds that are awake. */
async function loadLevels(
  { worlds }: Supervisor,
  games: ReadonlyMap<string, GameFacts>,
  nextHost: () => PooledHost,
): Promise<Map<LocalWorldHandle, Uint8Array>> {
  const levels = new Map<LocalWorldHandle, Uint8Array>();
  await inParallel([...worlds], MOVE_WIDTH, async (world) => {
    const next = games.get(world.facts.schema.id);
    if (!next || !takesNewLevels(next) || world.id === undefined || world.condition.unfitFor === next.bundle) return;
    const stored = await copyOf(world);
    const level =
      stored &&
      (await changedLevel(nextHost(), next, stored).catch((error) => {
        throw gameError(`${world.name} cannot load its level`, error);
      }));
    if (level) levels.set(world, level);
  });
  return levels;
}

/** Throws if the new code fails where the old did not. Returns the paused worlds that it does not mend. */
async function tryAll(
  { pool, deps, games: before, worlds }: Supervisor,
  games: ReadonlyMap<string, GameFacts>,
  outdated: readonly LocalWorldHandle[],
  levels: ReadonlyMap<LocalWorldHandle, Uint8Array>,
  nextHost: () => PooledHost,
): Promise<Map<LocalWorldHandle, GameFailure>> {
  for (const [id, next] of games) {
    const old = before.get(id);
    if (!old) continue;
    if (takesNewLevels(next)) await tryListedLevels({ pool, host: nextHost(), old, next });
    if (old.bundle === next.bundle) continue;
    const trial = { pool, host: nextHost(), old, next };
    await tryNewWorld(trial, await copyOf([...worlds].find(({ facts }) => facts.bundle === old.bundle)));
    await trySavedData(trial, deps.store);
  }
  const unmended = new Map<LocalWorldHandle, GameFailure>();
  await inParallel([...new Set([...outdated, ...levels.keys()])], MOVE_WIDTH, async (world) => {
    const { facts: old } = world;
    const next = games.get(old.schema.id) ?? old;
    // It will not move to this code, and must not hold up the reload of other games.
    if (world.condition.unfitFor === next.bundle) return;
    const failure = await tryWorld({ pool, host: nextHost(), old, next }, world, levels.get(world));
    if (failure) unmended.set(world, failure);
  });
  return unmended;
}

async function countSleepers(
  { deps, games: before }: Supervisor,
  games: ReadonlyMap<string, GameFacts>,
): Promise<number> {
  let count = 0;
  for (const [id, { bundle }] of games) {
    const old = before.get(id);
    if (old?.schema.lasting && old.bundle !== bundle) count += await deps.store.query('sleeperCount', id);
  }
  return count;
}

/** The worlds that are slow to move, and then the rest, which play on in the old hosts until the new ones are free. */
async function inTurns(worlds: readonly LocalWorldHandle[]): Promise<LocalWorldHandle[][]> {
  const hosts = new Set(worlds.flatMap(({ host }) => host ?? []));
  const asked = [...hosts].map((host) => host.ask('worldsWithAtLeast', { entries: SLOW_MOVE_ENTRIES }).catch(() => []));
  const slow = new Set((await Promise.all(asked)).flat());
  return [worlds.filter(({ key }) => slow.has(key)), worlds.filter(({ key }) => !slow.has(key))];
}

/**
 * Serves this code from now on. Modules never unload, so it goes into new hosts, and every world moves there. If any
 * of it fails to load, or fails its trial, this throws and nothing has changed.
 */
export async function serveGames(
  supervisor: Supervisor,
  code: readonly GameCode[],
  switched: (games: ReadonlyMap<string, GameFacts>) => void,
): Promise<ReloadSummary> {
  const { pool, loader, games: before } = supervisor;
  const { homes } = loader;
  const successors = pool.spawnSuccessors(supervisor.worlds.size);
  const outdated = (games: ReadonlyMap<string, GameFacts>): LocalWorldHandle[] =>
    [...supervisor.worlds].filter((world) => world.isOutdatedBy(games));
  let turn = 0;
  const nextHost = (): PooledHost => successors[turn++ % successors.length];
  let games: Map<string, GameFacts>;
  let unmended: Map<LocalWorldHandle, GameFailure>;
  let asleep: number;
  try {
    games = await loadAll(supervisor, successors, code);
    loader.homes = new Map([...homes, ...Array.from(games.keys(), (id, i) => [id, code[i].home] as const)]);
    const levels = await loadLevels(supervisor, games, nextHost);
    unmended = await tryAll(supervisor, games, outdated(games), levels, nextHost);
    asleep = await countSleepers(supervisor, games);
    for (const [world, level] of levels) if (!unmended.has(world)) world.nextLevel = level;
  } catch (error) {
    loader.homes = homes;
    for (const host of successors) pool.dismiss(host);
    throw error;
  }
  const ids = [...games.keys()];
  const added = ids.filter((id) => !before.has(id));
  const changed = ids.filter((id) => before.has(id) && before.get(id)?.bundle !== games.get(id)?.bundle);
  const removed = [...before.keys()].filter((id) => !games.has(id));
  // The same code in another folder must let go of the old one, which a deploy may delete.
  const hasMoved = ids.some((id, i) => homes.get(id) !== code[i].home && originOf(code[i].code));
  const mustMove = hasMoved || added.length + changed.length + outdated(games).length > 0;
  pool.retireSpoiled();
  supervisor.serve(games);
  switched(games);
  const paused = [...supervisor.worlds].filter(({ condition }) => condition.pause);
  for (const [world, { rule, message, stack }] of unmended) {
    supervisor.conditions.change(world, { unfitFor: games.get(world.facts.schema.id)?.bundle });
    supervisor.deps.log.error(`${world.name} stays paused. In the new code, ${rule} fails: ${message}`, stack);
  }

  let longestPauseMs = 0;
  let toUpgrade: LocalWorldHandle[] = [];
  if (mustMove) {
    pool.adopt(successors);
    // A world that is starting has the old code, and must move too.
    await Promise.allSettled(supervisor.starting);
    const canMove = (world: LocalWorldHandle): boolean => !supervisor.packageWaits.has(world);
    toUpgrade = outdated(games).filter(canMove);
    const moving = [
      ...new Set([...toUpgrade, ...[...supervisor.worlds].filter(({ host }) => host && !successors.includes(host))]),
    ].filter(canMove);
    // An import holds up its host, and with it any world that is on its way there.
    const bundles = [...new Set(moving.map(({ facts }) => facts.bundle))];
    await Promise.allSettled(successors.flatMap((host) => bundles.map((bundle) => pool.load(host, bundle))));
    for (const worlds of await inTurns(moving))
      await inParallel(worlds, MOVE_WIDTH, async (world) => {
        const pause = await supervisor.move(world, nextHost());
        longestPauseMs = Math.max(longestPauseMs, Math.round(pause));
      });
  } else for (const host of successors) pool.dismiss(host);
  pool.dismissIdle();
  const behind = outdated(games);
  const upgraded = toUpgrade.filter((world) => !behind.includes(world)).length;
  const idsOf = (worlds: readonly LocalWorldHandle[]): number[] => worlds.flatMap(({ id }) => id ?? []);
  return {
    added,
    changed,
    removed,
    upgraded,
    // One that has woken meanwhile is on its way to the new code.
    leftBehind: idsOf(behind.filter((world) => toUpgrade.includes(world) && !paused.includes(world))),
    asleep,
    resumed: idsOf(paused.filter(({ condition, ending }) => !condition.pause && !ending)),
    stillPaused: idsOf(paused.filter(({ condition, ending }) => condition.pause && !ending)),
    longestPauseMs,
  };
}
