import type { Player, Row, World } from 'tickwell';
import { type arenaOpen, MASS, MAX_CELLS, massOf, radiusOf } from './game.js';
import { usualViruses } from './map.js';
import { BOOST_SHARE, inside, middleOf } from './motion.js';

type Arena = World<typeof arenaOpen>;
type Cell = Row<typeof arenaOpen, 'cells'>;
type Pellet = Row<typeof arenaOpen, 'pellets'>;

/** How far a new cell, a pellet or a virus is thrown. */
const THROW = 780;
const MERGE_MS = 30_000;
const PELLETS_TO_LAUNCH = 7;
const MAX_PELLETS = 2000;

const thrown = (heading: number, far = THROW) => ({ dx: far * Math.cos(heading), dy: far * Math.sin(heading) });

/** Throws some of a cell's mass off as a new cell. */
function divide(world: Arena, cell: Cell, mass: number, heading: number, far = THROW): void {
  const { player, name, hue, x, y } = cell;
  const { dx, dy } = thrown(heading, far);
  const mergesAt = world.time + MERGE_MS;
  cell.radius = radiusOf(massOf(cell.radius) - mass);
  cell.mergesAt = mergesAt;
  world.tables.cells.add({ player, name, hue, x, y, radius: radiusOf(mass), boostX: dx, boostY: dy, mergesAt });
}

/** The player's cells that have mass to spare, largest first, each with its way to the player's target. */
function throwers(world: Arena, player: Player): { cell: Cell; heading: number }[] {
  const [me] = world.tables.players.ownedBy(player);
  // One throw a tick, so that sending faster gains nothing.
  if (me.actedAt === world.tick) return [];
  me.actedAt = world.tick;
  const cells = world.tables.cells.ownedBy(player);
  const { x, y } = middleOf(cells);
  return cells
    .filter(({ radius, faded }) => radius >= radiusOf(MASS.toSplit) && !faded)
    .sort((a, b) => b.radius - a.radius)
    .map((cell) => ({ cell, heading: Math.atan2(y + me.aimY - cell.y, x + me.aimX - cell.x) }));
}

export function split(world: Arena, player: Player): void {
  const room = MAX_CELLS - world.tables.cells.ownedBy(player).length;
  for (const { cell, heading } of throwers(world, player).slice(0, room)) {
    divide(world, cell, massOf(cell.radius) / 2, heading);
  }
}

export function eject(world: Arena, player: Player): void {
  const { pellets, flights } = world.tables;
  for (const { cell, heading } of throwers(world, player)) {
    const { dx, dy } = thrown(heading, cell.radius);
    cell.radius = radiusOf(massOf(cell.radius) - MASS.eject);
    const pellet = pellets.add({ x: cell.x + dx, y: cell.y + dy, hue: cell.hue, heading });
    flights.add({ pellet: pellet.id, ...thrown(heading) });
    const [oldest] = pellets;
    if (pellets.size > MAX_PELLETS) pellets.remove(oldest);
  }
}

/** Scatters half of a cell all round, in as many pieces as its player has room and mass for. */
export function burst(world: Arena, cell: Cell): void {
  const half = massOf(cell.radius) / 2;
  const room = MAX_CELLS - world.tables.cells.ownedBy(cell.player).length;
  const pieces = Math.min(room, Math.floor(half / MASS.start));
  for (let i = 0; i < pieces; i++) divide(world, cell, half / pieces, (2 * Math.PI * i) / pieces, cell.radius + 300);
}

function feedVirus(world: Arena, pellet: Pellet): void {
  const { pellets, viruses, flights } = world.tables;
  const [virus] = viruses.near(pellet, radiusOf(MASS.virus));
  if (!virus) return;
  pellets.remove(pellet);
  virus.fed = (virus.fed + 1) % PELLETS_TO_LAUNCH;
  if (virus.fed) return;
  flights.add({ virus: viruses.add({ x: virus.x, y: virus.y }).id, ...thrown(pellet.heading) });
  const [oldest] = viruses;
  if (viruses.size > 2 * usualViruses(world)) viruses.remove(oldest);
}

/** Moves the pellets and viruses that are in flight. */
export function fly(world: Arena): void {
  const { flights, pellets, viruses } = world.tables;
  const { border } = world.globals;
  for (const flight of flights) {
    const pellet = pellets.get(flight.pellet);
    const body = pellet ?? viruses.get(flight.virus);
    if (!body || Math.abs(flight.dx) + Math.abs(flight.dy) < 4) {
      flights.remove(flight);
      continue;
    }
    body.x = inside(border, body.x + flight.dx * BOOST_SHARE);
    body.y = inside(border, body.y + flight.dy * BOOST_SHARE);
    flight.dx *= 1 - BOOST_SHARE;
    flight.dy *= 1 - BOOST_SHARE;
    if (pellet) feedVirus(world, pellet);
  }
}
