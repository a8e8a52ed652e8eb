import type { Player, Row, World } from 'tickwell';
import { away, back, fade, wake } from './absence.js';
import { bot } from './bot.js';
import { arena, HEIGHT, MAX_RADIUS, START_RADIUS, step, WIDTH } from './game.js';
import { ioGame } from './io-game.js';
import { text } from './text.js';

type ArenaWorld = World<typeof arena>;
type Cell = Row<typeof arena, 'cells'>;
type Point = { x: number; y: number };

const FOODS = 100;
const FOOD_AREA = 5;

const anywhere = ({ random }: ArenaWorld): Point => ({ x: random.float(0, WIDTH), y: random.float(0, HEIGHT) });
const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

function spawn(world: ArenaWorld, player: Player): void {
  const { name, connected } = world.players.info(player);
  const absence = { away: !connected, faded: !connected };
  world.tables.cells.add({ player, name, radius: START_RADIUS, ...anywhere(world), ...absence });
}

function grow(cell: Cell, area: number): void {
  cell.radius = Math.min(MAX_RADIUS, Math.sqrt(cell.radius * cell.radius + area));
}

function eat(world: ArenaWorld, cell: Cell): void {
  const { cells, foods } = world.tables;
  for (const food of foods.near(cell, cell.radius)) {
    if (distance(cell, food) >= cell.radius) continue;
    grow(cell, FOOD_AREA);
    foods.remove(food);
    foods.add(anywhere(world));
  }
  for (const other of cells.near(cell, cell.radius)) {
    if (distance(cell, other) >= cell.radius - other.radius || other.faded) continue;
    grow(cell, other.radius * other.radius);
    world.emit('eaten', { by: cell.player, name: cell.name }, { to: other.player });
    world.score(other.player, Math.round(other.radius));
    cells.remove(other);
    spawn(world, other.player);
  }
}

export default arena.rules({
  start(world) {
    for (let i = 0; i < FOODS; i++) world.tables.foods.add(anywhere(world));
  },
  join: spawn,
  away,
  back,
  renamed({ tables, players }, player) {
    for (const cell of tables.cells.ownedBy(player)) cell.name = players.info(player).name;
  },
  leave(world, player) {
    for (const { radius } of world.tables.cells.ownedBy(player)) world.score(player, Math.round(radius));
  },
  onTimer: {
    fade: (world, { player }) => fade(world, player),
    wake: (world, { player }) => wake(world, player),
  },
  step,
  tick(world) {
    for (const cell of world.tables.cells) if (!cell.faded) eat(world, cell);
  },
  bot,
  text,
  adapters: { '/io-game': ioGame },
});
