import { defineGame, t } from 'tickwell';

export const TICK_MS = 40;
/** The map is a square about (0, 0). Its border moves with the number of players, up to this far out. */
export const MAX_BORDER = 10_000;
/** The minimap is this many squares across. */
export const MINIMAP = 12;
export const MAX_AIM = 4000;

export const MASS = { start: 10, toSplit: 35, largest: 22_500, food: 1, pellet: 13, eject: 18, virus: 100 } as const;
export const MAX_CELLS = 16;
/** A cell eats what its radius is this many times that of. */
export const EATING_RATIO = 1.15;

export const massOf = (radius: number): number => (radius * radius) / 100;
export const radiusOf = (mass: number): number => Math.sqrt(mass * 100);
/** Rounded, since a client has radii only to the nearest step. */
export const totalMass = (cells: readonly { radius: number }[]): number =>
  Math.round(cells.reduce((sum, { radius }) => sum + massOf(radius), 0));

const name = t.string(32);
const hue = t.int({ min: 0, max: 359 });
const count = t.int({ min: 0 });
const aim = t.int({ min: -MAX_AIM, max: MAX_AIM });
const roughly = t.int({ min: -100, max: 100 });

export const arenaOpen = defineGame({
  id: 'arena-open',
  name: 'Open Arena',
  description: 'Eat, split and grow on a map that widens with the crowd',
  tickMs: TICK_MS,
  seats: { max: 2000, overflow: 'spectate', silenceMs: 2000, bots: 30 },
  replays: 'public',
  space: { x: -MAX_BORDER, y: -MAX_BORDER, width: 2 * MAX_BORDER, height: 2 * MAX_BORDER, region: 640 },
  globals: {
    border: count,
    playing: count,
    /** One byte for each square, row by row: the mass that is there, as a power of two. */
    minimap: t.bytes(MINIMAP * MINIMAP),
  },
  tables: {
    // A row with no place is sent wherever the view is, so each player gets only their own of these.
    players: t
      .table({
        player: t.owner(),
        hue,
        aimX: aim.default(0),
        aimY: aim.default(0),
        upright: t.boolean().default(false),
        rank: count.default(0),
        /** The greatest mass of this life. */
        best: count.default(MASS.start),
        away: t.boolean().default(false).visibleTo('nobody'),
        actedAt: t.int().default(-1).visibleTo('nobody'),
      })
      .visibleTo('owner'),
    cells: t.table({
      player: t.owner(),
      name,
      hue,
      x: t.x(0.5),
      y: t.y(0.5),
      radius: t.radius(0.25),
      boostX: t.number().default(0).visibleTo('owner'),
      boostY: t.number().default(0).visibleTo('owner'),
      mergesAt: count.default(0).visibleTo('owner'),
      /** Out of play: it neither eats, nor is eaten, nor decays. */
      faded: t.boolean().default(false),
    }),
    foods: t.table({ x: t.x(1), y: t.y(1) }),
    pellets: t.table({ x: t.x(1), y: t.y(1), hue, heading: t.angle().visibleTo('nobody') }),
    viruses: t.table({ x: t.x(1), y: t.y(1), fed: count.default(0) }),
    // The few pellets and viruses that are moving, so that a tick need not look at the many that lie still.
    flights: t
      .table({
        pellet: t.optional(t.ref('pellets')),
        virus: t.optional(t.ref('viruses')),
        dx: t.number(),
        dy: t.number(),
      })
      .visibleTo('nobody'),
    /** The top ten, with where they are in hundredths of the border. */
    leaders: t.table({ player: t.player().key(), name, hue, mass: count, mapX: roughly, mapY: roughly }),
  },
  /** Where the player aims, from the middle of their cells. */
  controls: { x: aim, y: aim },
  inputs: { split: {}, eject: {}, respawn: {}, holdScreen: { upright: t.boolean() } },
  events: { eaten: { by: name, best: count } },
  timers: { fade: { player: t.player() }, wake: { player: t.player() } },
});
