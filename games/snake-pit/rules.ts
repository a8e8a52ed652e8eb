import type { Player, Row, World } from 'tickwell';
import { bot } from './bot.js';
import { HEIGHT, isWall, MOVES, snakePit, squareAt, WIDTH } from './game.js';
import { text } from './text.js';

type Pit = World<typeof snakePit>;
type Snake = Row<typeof snakePit, 'snakes'>;

const START_LENGTH = 3;
/** The free squares in front of a new snake. */
const RUNWAY = 6;
const RESPAWN_MS = 2000;
const MAX_QUEUED_TURNS = 3;
const FOODS = { least: 40, most: 300 };

const anywhere = ({ random }: Pit): number => squareAt(random.int(1, WIDTH - 2), random.int(1, HEIGHT - 2));
const isFree = ({ tables }: Pit, square: number): boolean =>
  !isWall(square) && !tables.body.byKey(square) && !tables.foods.byKey(square);

function respawnLater(world: Pit, player: Player): void {
  world.timers.set('respawn', { afterMs: RESPAWN_MS, key: player }, { player });
}

/** Lays a new snake on a clear stretch, facing the far wall. With no room, or its player away, it tries again later. */
function spawn(world: Pit, player: Player): void {
  const { name, connected } = world.players.info(player);
  for (let tries = 0; connected && tries < 30; tries++) {
    const tail = anywhere(world);
    const heading = tail % WIDTH < WIDTH / 2 ? 'right' : 'left';
    const stretch = Array.from({ length: START_LENGTH + RUNWAY }, (_, i) => tail + i * MOVES[heading]);
    if (!stretch.every((square) => isFree(world, square))) continue;
    for (const square of stretch.slice(0, START_LENGTH)) world.tables.body.add({ player, square });
    const head = stretch[START_LENGTH - 1];
    world.tables.snakes.add({ player, name, head, heading, length: START_LENGTH, turns: [] });
    return;
  }
  respawnLater(world, player);
}

function turnToFood(world: Pit, snake: Snake): void {
  const { snakes, body, foods } = world.tables;
  for (const part of body.ownedBy(snake.player)) {
    body.remove(part);
    foods.add({ square: part.square });
  }
  snakes.remove(snake);
  world.score(snake.player, snake.length);
}

/** All snakes move at once, so none gains by having joined first. */
function move(world: Pit): void {
  const { snakes, body, foods } = world.tables;
  const moves = Array.from(snakes, (snake) => {
    snake.heading = snake.turns.shift() ?? snake.heading;
    return { snake, to: snake.head + MOVES[snake.heading] };
  });

  // Tails go first, so a head may follow right behind one.
  for (const { snake, to } of moves) if (!foods.byKey(to)) body.remove(body.ownedBy(snake.player)[0]);

  const outcomes = moves.map(({ snake, to }) => {
    const owner = body.byKey(to)?.player;
    const met = moves.find((other) => other.snake.player === owner || (other.snake !== snake && other.to === to));
    return { snake, to, hit: met?.snake };
  });

  for (const { snake, to, hit } of outcomes) {
    const { player, length } = snake;
    if (hit || isWall(to)) {
      world.emit('crashed', { length, into: hit === snake ? undefined : hit?.name }, { to: player });
      turnToFood(world, snake);
      respawnLater(world, player);
      continue;
    }
    body.add({ player, square: to });
    snake.head = to;
    const food = foods.byKey(to);
    if (!food) continue;
    foods.remove(food);
    snake.length++;
  }
}

function restock(world: Pit): void {
  const { foods } = world.tables;
  for (let missing = FOODS.least - foods.size; missing > 0; missing--) {
    const square = anywhere(world);
    if (isFree(world, square)) foods.add({ square });
  }
  // Crashes would fill the board in the end, so the oldest food goes.
  for (const food of foods) {
    if (foods.size <= FOODS.most) break;
    foods.remove(food);
  }
}

export default snakePit.rules({
  start: restock,
  join: spawn,

  renamed({ tables, players }, player) {
    for (const snake of tables.snakes.ownedBy(player)) snake.name = players.info(player).name;
  },

  leave(world, player) {
    world.timers.clear('respawn', player);
    for (const snake of world.tables.snakes.ownedBy(player)) turnToFood(world, snake);
  },

  on: {
    turn({ tables }, player, { direction }) {
      for (const { turns, heading } of tables.snakes.ownedBy(player)) {
        const isAcross = Math.abs(MOVES[direction]) !== Math.abs(MOVES[turns.at(-1) ?? heading]);
        if (isAcross && turns.length < MAX_QUEUED_TURNS) turns.push(direction);
      }
    },
  },

  onTimer: { respawn: (world, { player }) => spawn(world, player) },

  tick(world) {
    move(world);
    restock(world);
  },

  bot,
  text,
});
