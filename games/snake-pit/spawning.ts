import type { Player, World } from 'tickwell';
import { HEIGHT, isWall, MOVES, SEATS, type snakePit, squareAt, WIDTH } from './game.js';

type Pit = World<typeof snakePit>;

const START_LENGTH = 3;
/** The free squares in front of a new snake. */
const RUNWAY = 6;
export const RESPAWN_MS = 2000;

export const anywhere = ({ random }: Pit): number => squareAt(random.int(1, WIDTH - 2), random.int(1, HEIGHT - 2));
export const isFree = ({ tables }: Pit, square: number): boolean =>
  !isWall(square) && !tables.body.byKey(square) && !tables.foods.byKey(square);

/** Player numbers go on past 32, so the colour of a player's number may be in use. */
function freeColour({ tables }: Pit, player: Player): number {
  const taken = new Set(Array.from(tables.snakes, ({ colour }) => colour));
  let colour = (player - 1) % SEATS;
  while (taken.has(colour)) colour = (colour + 1) % SEATS;
  return colour;
}

export function respawnLater(world: Pit, player: Player): void {
  world.timers.set('respawn', { afterMs: RESPAWN_MS, key: player }, { player });
}

/**
 * Lays a new snake on a clear stretch, facing the far wall. It takes the place of one that has faded, and unrolls to
 * that one's length. With no room, it tries again later.
 */
export function spawn(world: Pit, player: Player): void {
  const { snakes, body } = world.tables;
  for (let tries = 0; tries < 30; tries++) {
    const tail = anywhere(world);
    const heading = tail % WIDTH < WIDTH / 2 ? 'right' : 'left';
    const stretch = Array.from({ length: START_LENGTH + RUNWAY }, (_, i) => tail + i * MOVES[heading]);
    if (!stretch.every((square) => isFree(world, square))) continue;
    const faded = snakes.ownedBy(player).at(0);
    if (faded) snakes.remove(faded);
    for (const square of stretch.slice(0, START_LENGTH)) body.add({ player, square });
    snakes.add({
      player,
      name: world.players.info(player).name,
      colour: faded?.colour ?? freeColour(world, player),
      head: stretch[START_LENGTH - 1],
      heading,
      length: faded?.length ?? START_LENGTH,
      turns: [],
    });
    return;
  }
  respawnLater(world, player);
}
