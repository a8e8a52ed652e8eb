import type { Player, World } from 'tickwell';
import type { snakePit } from './game.js';
import { respawnLater, spawn } from './spawning.js';

type Pit = World<typeof snakePit>;

/** How long the snake of a player who is away stays in play. A reload takes less. */
export const GRACE_MS = 3000;

export function away(world: Pit, player: Player): void {
  world.timers.clear('respawn', player);
  world.timers.set('fade', { afterMs: GRACE_MS, key: player }, { player });
  for (const snake of world.tables.snakes.ownedBy(player)) snake.still = true;
}

/** Takes a snake off the board, where it would be in the others' way. */
export function fade({ tables }: Pit, player: Player): void {
  const parts = tables.body.ownedBy(player);
  for (const snake of tables.snakes.ownedBy(player)) snake.faded ??= parts.map(({ square }) => square);
  for (const part of parts) tables.body.remove(part);
}

export function back(world: Pit, player: Player): void {
  world.timers.clear('fade', player);
  respawnLater(world, player);
}

/** A snake that is still on the board moves on from there. Any other player gets a new one. */
export function playOn(world: Pit, player: Player): void {
  const [snake] = world.tables.snakes.ownedBy(player);
  if (snake && !snake.faded) snake.still = false;
  else spawn(world, player);
}
