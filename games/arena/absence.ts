import type { Player, World } from 'tickwell';
import type { arena } from './game.js';

type Arena = World<typeof arena>;

/** How long the cell of a player who is away stays in play, so that closing a tab is no escape. */
export const GRACE_MS = 3000;
/** How long a faded cell stays so once its player is back, and steers it. */
export const WAKE_MS = 1500;

export function away({ tables, timers }: Arena, player: Player): void {
  for (const cell of tables.cells.ownedBy(player))
    Object.assign(cell, { away: true, targetX: undefined, targetY: undefined });
  timers.clear('wake', player);
  timers.set('fade', { afterMs: GRACE_MS, key: player }, { player });
}

export function fade({ tables }: Arena, player: Player): void {
  for (const cell of tables.cells.ownedBy(player)) cell.faded = true;
}

export function back({ tables, timers }: Arena, player: Player): void {
  for (const cell of tables.cells.ownedBy(player)) cell.away = false;
  timers.clear('fade', player);
  timers.set('wake', { afterMs: WAKE_MS, key: player }, { player });
}

/** Puts a faded cell back in play, once no larger one touches it. */
export function wake({ tables: { cells }, timers }: Arena, player: Player): void {
  for (const cell of cells.ownedBy(player)) {
    cell.faded &&= cells.near(cell, cell.radius).some((other) => !other.faded && other.radius > cell.radius);
    if (cell.faded) timers.set('wake', { afterMs: WAKE_MS, key: player }, { player });
  }
}
