import type { Player, Row, World } from 'tickwell';
import { type arenaOpen, EATING_RATIO } from './game.js';

type Arena = World<typeof arenaOpen>;
type Cell = Row<typeof arenaOpen, 'cells'>;

/** How long the cells of a player who is away stay in play, so that closing a tab is no escape. */
export const GRACE_MS = 3000;
/** How long faded cells stay so once their player is back, and steers them. */
export const WAKE_MS = 1500;

export function away({ tables, timers }: Arena, player: Player): void {
  for (const me of tables.players.ownedBy(player)) Object.assign(me, { away: true, aimX: 0, aimY: 0 });
  timers.clear('wake', player);
  timers.set('fade', { afterMs: GRACE_MS, key: player }, { player });
}

export function fade({ tables }: Arena, player: Player): void {
  for (const cell of tables.cells.ownedBy(player)) cell.faded = true;
}

export function back({ tables, timers }: Arena, player: Player): void {
  for (const me of tables.players.ownedBy(player)) me.away = false;
  timers.clear('fade', player);
  timers.set('wake', { afterMs: WAKE_MS, key: player }, { player });
}

/** Puts a player's faded cells back in play, all at once, when nothing that could eat one touches it. */
export function wake({ tables: { cells }, timers }: Arena, player: Player): void {
  const isInDanger = (cell: Cell): boolean =>
    cells.near(cell, cell.radius).some((other) => !other.faded && other.radius >= EATING_RATIO * cell.radius);
  const own = cells.ownedBy(player).filter(({ faded }) => faded);
  if (own.some(isInDanger)) timers.set('wake', { afterMs: WAKE_MS, key: player }, { player });
  else for (const cell of own) cell.faded = false;
}
