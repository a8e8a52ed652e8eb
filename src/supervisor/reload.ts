import { messageOf } from '../base/errors.js';
import { Refused } from '../host/protocol/messages.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Bundle } from './bundle-store.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import type { PooledHost } from './hosts/host-pool.js';
import { inParallel, type Supervisor } from './supervisor.js';

/** How many worlds move at a time. Each waits for the others of its turn, so this bounds the pause. */
const MOVE_WIDTH = 4;

/** A game's code, and the file that it was built from. */
export interface GameCode extends Bundle {
  readonly file: string;
}

/** Code that cannot be served. The message says which, and why. */
export class GameError extends Error {
  constructor(
    message: string,
    readonly detail?: string,
  ) {
    super(message);
  }
}

/** Code that loads, but that a running world cannot move to. */
export class UpgradeError extends GameError {}

export interface ReloadSummary {
  readonly added: string[];
  readonly changed: string[];
  readonly removed: string[];
  /** The worlds that were moved to changed code, and those that stayed on old code because their upgrade failed. */
  readonly upgraded: number;
  readonly leftBehind: number[];
  readonly longestPauseMs: number;
}

function gameError(what: string, error: unknown, Kind = GameError): GameError {
  return new Kind(`${what}: ${messageOf(error)}`, error instanceof Refused ? error.refusal.detail : undefined);
}

async function loadAll(
  { pool, deps }: Supervisor,
  hosts: readonly PooledHost[],
  code: readonly GameCode[],
): Promise<Map<string, GameFacts>> {
  const games = new Map<string, GameFacts>();
  const paths = new Map<string, string>();
  for (const game of code) {
    await deps.bundleStore.put(game);
    const [facts] = await Promise.all(hosts.map((host) => pool.load(host, game.hash))).catch((error) => {
      throw gameError(`${game.file} does not load`, error);
    });
    const { id } = facts.schema;
    if (games.has(id)) throw new GameError(`Two games have the id "${id}". The second is ${game.file}`);
    for (const path of facts.adapterPaths) {
      if (paths.has(path))
        throw new GameError(`The games "${paths.get(path)}" and "${id}" both have an adapter at ${path}`);
      paths.set(path, id);
    }
    games.set(id, facts);
  }
  return games;
}

/** Tries the upgrade on a copy of the world, which plays on meanwhile. */
async function tryUpgrade(world: LocalWorldHandle, host: PooledHost, target: GameFacts): Promise<void> {
  const stored = await world.host?.ask('copy', { world: world.key }).catch(() => undefined);
  if (!stored) return;
  await host.ask('tryUpgrade', { bundle: target.bundle, stored }).catch((error) => {
    throw gameError(`${world.name} cannot be upgraded`, error, UpgradeError);
  });
}

/** Moves a world to another host, and returns how long it stood still. */
async function move(supervisor: Supervisor, world: LocalWorldHandle, to: PooledHost): Promise<number> {
  const { pool, deps } = supervisor;
  await world.settled();
  const loaded = await pool.load(to, world.facts.bundle).catch(() => undefined);
  const from = world.host;
  // Old code that no longer loads is not needed by a world that leaves it.
  const isLeavingIt = (supervisor.games.get(world.facts.schema.id) ?? world.facts).bundle !== world.facts.bundle;
  if (!(loaded || isLeavingIt) || !from || !world.isRunning) return 0;
  const began = deps.clock.now();
  world.suspend();
  // The store can stall for longer than the pause may last, as when it syncs its log. It keeps the order of the two
  // hosts' records, so the new one need not wait for it.
  const early = !pool.takesWorlds(from) && from !== to;
  const stored = await from.ask('release', { world: world.key, early }).catch((error) => {
    if (!(error instanceof HostLost)) world.proceed();
  });
  if (!stored || world.host !== from) return 0;
  const host = supervisor.place(world, to.death ? pool.pick() : to);
  await supervisor
    .restore(world, host, stored, stored.records[0].seq + 1)
    .catch((error) => supervisor.setAsideUnlessLost(world, host, error));
  return deps.clock.now() - began;
}

/**
 * Serves this code from now on. Modules never unload, so it goes into new hosts, and every world moves there. If any
 * of it fails to load, or to upgrade a copy of a running world, this throws and nothing has changed.
 */
export async function serveGames(
  supervisor: Supervisor,
  code: readonly GameCode[],
  switched: (games: ReadonlyMap<string, GameFacts>) => void,
): Promise<ReloadSummary> {
  const { pool, games: before } = supervisor;
  const successors = pool.spawnSuccessors(supervisor.worlds.size);
  const outdated = (games: ReadonlyMap<string, GameFacts>): LocalWorldHandle[] =>
    [...supervisor.worlds].filter(({ facts }) => (games.get(facts.schema.id) ?? facts).bundle !== facts.bundle);
  let turn = 0;
  const nextHost = (): PooledHost => successors[turn++ % successors.length];
  let games: Map<string, GameFacts>;
  try {
    games = await loadAll(supervisor, successors, code);
    await inParallel(outdated(games), MOVE_WIDTH, (world) =>
      tryUpgrade(world, nextHost(), games.get(world.facts.schema.id) as GameFacts),
    );
  } catch (error) {
    for (const host of successors) pool.dismiss(host);
    throw error;
  }
  const ids = [...games.keys()];
  const added = ids.filter((id) => !before.has(id));
  const changed = ids.filter((id) => before.has(id) && before.get(id)?.bundle !== games.get(id)?.bundle);
  const removed = [...before.keys()].filter((id) => !games.has(id));
  const mustMove = added.length + changed.length + outdated(games).length > 0;
  supervisor.serve(games);
  switched(games);

  let longestPauseMs = 0;
  let toUpgrade: LocalWorldHandle[] = [];
  if (mustMove) {
    pool.adopt(successors);
    // A world that is starting has the old code, and must move too.
    await Promise.allSettled(supervisor.starting);
    toUpgrade = outdated(games);
    const moving = [
      ...new Set([...toUpgrade, ...[...supervisor.worlds].filter(({ host }) => host && !successors.includes(host))]),
    ];
    // An import holds up its host, and with it any world that is on its way there.
    const bundles = [...new Set(moving.map(({ facts }) => facts.bundle))];
    await Promise.allSettled(successors.flatMap((host) => bundles.map((bundle) => pool.load(host, bundle))));
    await inParallel(moving, MOVE_WIDTH, async (world) => {
      const pause = await move(supervisor, world, nextHost());
      longestPauseMs = Math.max(longestPauseMs, Math.round(pause));
    });
    pool.dismissIdle();
  } else for (const host of successors) pool.dismiss(host);
  const behind = outdated(games);
  const upgraded = toUpgrade.filter((world) => !behind.includes(world)).length;
  return { added, changed, removed, upgraded, leftBehind: behind.flatMap(({ id }) => id ?? []), longestPauseMs };
}
