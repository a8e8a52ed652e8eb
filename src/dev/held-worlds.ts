import type { LocalWorldHandle } from '../supervisor/handles/local-world-handle.js';
import type { Supervisor } from '../supervisor/supervisor.js';

// The worlds that a mistake keeps from playing the saved code, and what an author is told of them.

const MAX_NAMED = 3;
/** More than the store keeps for one world. */
const FAILURES_READ = 100;

export const pausedWorlds = ({ worlds }: Supervisor): LocalWorldHandle[] =>
  [...worlds].filter(({ condition }) => condition.pause);

export const worldsOnOldCode = ({ worlds, games }: Supervisor): LocalWorldHandle[] =>
  [...worlds].filter((world) => world.isOutdatedBy(games));

function sentence(worlds: readonly LocalWorldHandle[], ofOne: string, ofMany: string): string[] {
  if (!worlds.length) return [];
  const who = worlds.length > MAX_NAMED ? `${worlds.length} worlds` : worlds.map(({ name }) => name).join(' and ');
  return [`${who} ${worlds.length > 1 ? ofMany : ofOne}`];
}

/** How the worlds stand, in sentences that have no full stop. `isRefused` is whether the last save was. */
export function standingOf(supervisor: Supervisor, isRefused: boolean): string[] {
  const paused = pausedWorlds(supervisor);
  const waiting = sentence(paused, 'is paused with its seats kept', 'are paused with their seats kept');
  if (isRefused && !supervisor.games.size) return ['No game is served'];
  if (isRefused) return paused.length ? waiting : ['The old code plays on'];
  const behind = worldsOnOldCode(supervisor).filter((world) => !paused.includes(world));
  return [...waiting, ...sentence(behind, 'plays on with the old code', 'play on with the old code')];
}

/** The stored failure that has paused a world, in the words of the log. */
export async function causeOfPause(
  { deps }: Supervisor,
  { id, name }: LocalWorldHandle,
): Promise<[message: string, stack: string] | undefined> {
  const { items } = await deps.store.query('failures', { words: [`#${id}`], offset: 0, limit: FAILURES_READ });
  const [cause] = items.filter(({ outcome }) => outcome === 'paused').sort((a, b) => b.last_at - a.last_at);
  return cause && [`${name} is paused. ${cause.rule} failed: ${cause.message}`, cause.stack];
}
