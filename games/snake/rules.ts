import type { World } from 'tickwell';
import { bot } from './bot.js';
import { DIRECTIONS, HEIGHT, snake, squareAt, WIDTH } from './game.js';
import { text } from './text.js';

type SnakeWorld = World<typeof snake>;

const MAX_QUEUED_TURNS = 32;
/** How long a player who is back has to find their snake. */
export const READY_MS = 2000;
const SQUARES = Array.from({ length: WIDTH * HEIGHT }, (_, square) => square);

function restart({ globals, tables }: SnakeWorld): void {
  tables.body.clear();
  for (const x of [11, 12, 13]) tables.body.add({ square: squareAt(x, 6) });
  globals.head = squareAt(13, 6);
  globals.food = squareAt(20, 10);
  globals.heading = 'right';
  globals.turns = [];
}

function endRun(world: SnakeWorld, length: number): void {
  for (const player of world.players) world.score(player, length);
  restart(world);
}

function stop({ globals, timers }: SnakeWorld): void {
  globals.waiting = 'away';
  timers.clear('moveOn');
}

function getReady({ globals, timers }: SnakeWorld): void {
  if (globals.waiting !== 'away') return;
  globals.waiting = 'back';
  timers.set('moveOn', { afterMs: READY_MS });
}

function isTaken({ tables }: SnakeWorld, square: number): boolean {
  return Boolean(tables.walls.byKey(square) ?? tables.body.byKey(square));
}

function move(world: SnakeWorld): void {
  const { globals } = world;
  const { body } = world.tables;
  globals.heading = globals.turns.shift() ?? globals.heading;
  const { x, y } = DIRECTIONS[globals.heading];
  const head = globals.head + squareAt(x, y);
  const length = body.size;

  // The tail moves first, so the head may follow right behind it.
  const [tail] = body;
  if (head !== globals.food) body.remove(tail);
  if (isTaken(world, head)) {
    world.emit('crashed', { length });
    endRun(world, length);
    return;
  }
  body.add({ square: head });
  globals.head = head;
  if (head !== globals.food) return;

  const free = SQUARES.filter((square) => !isTaken(world, square));
  if (free.length) globals.food = world.random.pick(free);
  else endRun(world, body.size);
}

export default snake.rules({
  start(world) {
    for (let y = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x++) {
        if (x === 0 || y === 0 || x === WIDTH - 1 || y === HEIGHT - 1)
          world.tables.walls.add({ square: squareAt(x, y) });
      }
    }
    restart(world);
  },

  join(world) {
    world.globals.waiting = undefined;
    restart(world);
  },

  away: stop,
  back: getReady,

  leave(world, player) {
    world.score(player, world.tables.body.size);
    stop(world);
  },

  on: {
    turn({ globals }, _player, { direction }) {
      const from = DIRECTIONS[globals.turns.at(-1) ?? globals.heading];
      const to = DIRECTIONS[direction];
      const isAcross = from.x * to.x + from.y * to.y === 0;
      if (isAcross && globals.turns.length < MAX_QUEUED_TURNS) globals.turns.push(direction);
    },
  },

  onTimer: {
    moveOn({ globals }) {
      globals.waiting = undefined;
    },
  },

  tick(world) {
    const isPlayed = [...world.players].some((player) => world.players.info(player).connected);
    if (isPlayed && !world.globals.waiting) move(world);
  },

  bot,
  text,
});
