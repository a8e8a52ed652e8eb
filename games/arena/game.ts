import { defineGame, type Player, t, type World } from 'tickwell';

export const WIDTH = 1920;
export const HEIGHT = 1080;
export const START_RADIUS = 10;
export const MAX_RADIUS = 480;
const TICK_MS = 40;

export const arena = defineGame({
  id: 'arena',
  name: 'Arena',
  description: 'Eat and grow, and keep away from anything bigger',
  tickMs: TICK_MS,
  seats: { max: 200, overflow: 'spectate', silenceMs: 2000 },
  replays: 'public',
  space: { width: WIDTH, height: HEIGHT },
  tables: {
    cells: t.table({
      player: t.owner(),
      name: t.string(32),
      x: t.x(0.25),
      y: t.y(0.25),
      radius: t.radius(0.25),
      targetX: t.optional(t.int()).visibleTo('owner'),
      targetY: t.optional(t.int()).visibleTo('owner'),
      away: t.boolean().default(false).visibleTo('nobody'),
      /** Out of play: it neither eats nor is eaten. */
      faded: t.boolean().default(false),
    }),
    foods: t.table({ x: t.x(0.25), y: t.y(0.25) }),
  },
  /** The target, which may lie off the map. */
  controls: { x: t.int(), y: t.int() },
  events: { eaten: { by: t.player(), name: t.string(32) } },
  timers: { fade: { player: t.player() }, wake: { player: t.player() } },
});

/** Moves a player's cell by one tick. The server runs it, and so does the page, ahead of the server. */
export function step(world: World<typeof arena>, player: Player, target: { x: number; y: number } | undefined): void {
  for (const cell of world.tables.cells.ownedBy(player)) {
    if (cell.away) continue;
    cell.targetX = target?.x ?? cell.targetX;
    cell.targetY = target?.y ?? cell.targetY;
    if (cell.targetX === undefined || cell.targetY === undefined) continue;
    const dx = cell.targetX - cell.x;
    const dy = cell.targetY - cell.y;
    const share = Math.min(1, TICK_MS / 5 / Math.sqrt(cell.radius / 10) / Math.sqrt(dx * dx + dy * dy));
    cell.x = Math.max(0, Math.min(WIDTH, cell.x + dx * share));
    cell.y = Math.max(0, Math.min(HEIGHT, cell.y + dy * share));
  }
}
