import { defineGame, t } from 'tickwell';
import { eatsCell, eatsFood, FOOD_AREA, grow, move, START_RADIUS, STEP, TICK_MS } from '../game/rules.js';
import { truthFor } from '../game/truth.js';

const place = { x: t.number(), y: t.number() };
const truth = {
  own: t.record(place),
  cells: t.list(t.record({ player: t.int(), ...place, radius: t.number() })),
  foods: t.list(t.record(place)),
  cellCount: t.int(),
  foodCount: t.int(),
  steered: t.int(),
  meanRadius: t.number(),
};

export function gameFor(load) {
  const { width, height, view } = load;
  const anywhere = ({ random }) => ({ x: random.float(0, width), y: random.float(0, height) });

  function spawn(world, player) {
    world.tables.cells.add({ player, radius: START_RADIUS, ...anywhere(world) });
  }

  function eat(world, cell) {
    const { cells, foods } = world.tables;
    for (const food of foods.near(cell, cell.radius)) {
      if (!eatsFood(cell, food)) continue;
      grow(cell, FOOD_AREA);
      foods.remove(food);
      foods.add(anywhere(world));
    }
    for (const other of cells.near(cell, cell.radius)) {
      if (!eatsCell(cell, other)) continue;
      grow(cell, other.radius * other.radius);
      cells.remove(other);
      spawn(world, other.player);
    }
  }

  /** Changes, removes and adds rows, and draws numbers, before it fails. The state check finds any that stay. */
  function slip(world, player) {
    const { cells, foods } = world.tables;
    for (const cell of cells.ownedBy(player)) Object.assign(cell, anywhere(world));
    for (const food of [...foods].slice(0, 10)) foods.remove(food);
    for (let i = 0; i < 20; i++) foods.add(anywhere(world));
    world.restok();
  }

  return defineGame({
    id: 'bench',
    name: 'Benchmark',
    tickMs: TICK_MS,
    seats: { max: load.players },
    space: { width, height },
    globals: { frozen: t.boolean() },
    tables: {
      cells: t.table({
        player: t.owner(),
        x: t.x(STEP),
        y: t.y(STEP),
        radius: t.radius(STEP),
        targetX: t.optional(t.int()).visibleTo('nobody'),
        targetY: t.optional(t.int()).visibleTo('nobody'),
      }),
      foods: t.table({ x: t.x(STEP), y: t.y(STEP) }),
    },
    controls: { x: t.int(), y: t.int() },
    inputs: { freeze: {}, ...(load.throwsPerSecond && { slip: {} }) },
    events: { truth },
  }).rules({
    start(world) {
      for (let i = 0; i < load.foods; i++) world.tables.foods.add(anywhere(world));
    },
    join: spawn,
    step(world, player, target) {
      if (world.globals.frozen) return;
      for (const cell of world.tables.cells.ownedBy(player)) {
        if (target) {
          cell.targetX = target.x;
          cell.targetY = target.y;
        }
        move(cell, load);
      }
    },
    tick(world) {
      if (!world.globals.frozen) for (const cell of world.tables.cells) eat(world, cell);
    },
    ...(view && {
      view: (world, player) => ({
        around: world.tables.cells.ownedBy(player)[0],
        width: view.width,
        height: view.height,
      }),
    }),
    on: {
      ...(load.throwsPerSecond && { slip }),
      freeze(world, player) {
        const { cells, foods } = world.tables;
        world.globals.frozen = true;
        world.emit('truth', truthFor(cells.ownedBy(player)[0], [...cells], [...foods], load), { to: player });
      },
    },
  });
}
