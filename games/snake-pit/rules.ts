import type { Row, World } from 'tickwell';
import { away, back, fade, playOn } from './absence.js';
import { bot } from './bot.js';
import { isWall, MOVES, snakePit } from './game.js';
import { anywhere, isFree, respawnLater, spawn } from './spawning.js';
import { text } from './text.js';

type Pit = World<typeof snakePit>;
type Snake = Row<typeof snakePit, 'snakes'>;

const MAX_QUEUED_TURNS = 3;
const FOODS = { least: 40, most: 300 };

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
  const moves = [...snakes]
    .filter(({ still }) => !still)
    .map((snake) => {
      snake.heading = snake.turns.shift() ?? snake.heading;
      return { snake, to: snake.head + MOVES[snake.heading] };
    });

  // Tails go first, so a head may follow right behind one. That of a snake which grows or unrolls stays.
  for (const { snake, to } of moves) {
    const parts = body.ownedBy(snake.player);
    if (!foods.byKey(to) && parts.length >= snake.length) body.remove(parts[0]);
  }

  const outcomes = moves.map(({ snake, to }) => {
    const owner = body.byKey(to)?.player;
    const met = moves.find((other) => other.snake !== snake && other.to === to);
    return { snake, to, hit: owner ? snakes.ownedBy(owner)[0] : met?.snake };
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
  away,
  back,

  renamed({ tables, players }, player) {
    for (const snake of tables.snakes.ownedBy(player)) snake.name = players.info(player).name;
  },

  leave(world, player) {
    for (const timer of ['respawn', 'fade'] as const) world.timers.clear(timer, player);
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

  onTimer: {
    respawn: (world, { player }) => playOn(world, player),
    fade: (world, { player }) => fade(world, player),
  },

  tick(world) {
    move(world);
    restock(world);
  },

  bot,
  text,
});
