import { defineGame, t } from 'tickwell';

// Lengths are in tiles of the level, and the tile at column 0 of line 0 reaches from (0, 0) to (1, 1).

export const TICK_MS = 33;
export const MAX_TILES = 64;
export const RADIUS = 0.36;
/** How far a soldier sees, and a shot flies. */
export const RANGE = 10;
export const HEALTH = 4;

export const TEAMS = ['red', 'blue'] as const;
export type Team = (typeof TEAMS)[number];
/** The players on each side of a match that the queue makes. */
export const MATCH_SIDE = 2;
export const enemyOf = (team: Team): Team => (team === 'red' ? 'blue' : 'red');

/** The files in `levels/`, less their `.txt`. */
export const LEVELS = ['depot', 'pillar'] as const;

const team = t.enum(...TEAMS);
const count = t.int({ min: 0 }).default(0);
const stick = t.number({ min: -1, max: 1, step: 1 / 32 }).default(0);

export const shooter = defineGame({
  id: 'shooter',
  name: 'Blackout',
  description: 'Two teams in the dark. You see only what your side can see',
  tickMs: TICK_MS,
  seats: { max: 12, silenceMs: 2000 },
  queue: { teams: [MATCH_SIDE, MATCH_SIDE] },
  leaderboard: 'total',
  space: { width: MAX_TILES, height: MAX_TILES },
  options: {
    level: t.enum(...LEVELS).default('depot'),
    /** Bots make the world up to this many players. */
    bots: t.int({ min: 0, max: 12 }).default(8),
    killsToWin: t.int({ min: 1, max: 100 }).default(25),
  },
  level: { tiles: t.list(t.string(MAX_TILES), MAX_TILES) },
  globals: {
    red: count,
    blue: count,
    winner: t.optional(team),
    /** Only in a world that the queue has made. Its one rated round starts when all have come. */
    match: t.optional(t.enum('gathering', 'rated', 'over')),
  },
  tables: {
    /** The scoreboard, which everyone sees. It says nothing of where anyone is. */
    members: t.table({
      player: t.owner(),
      name: t.string(),
      team,
      kills: count,
      deaths: count,
      /** The world's time at which a player who is down comes back. */
      backAt: count.visibleTo('owner'),
    }),
    soldiers: t
      .table({
        player: t.owner(),
        team,
        x: t.x(),
        y: t.y(),
        radius: t.radius().default(RADIUS),
        aim: t.angle(),
        health: t.int().default(HEALTH),
        /** Ticks until the next shot. */
        reload: count.visibleTo('owner'),
        /** Out of play while its player is away: it neither sees nor is hit. */
        faded: t.boolean().default(false),
        downedBy: t.optional(t.player()).visibleTo('nobody'),
        seenBy: t.audience(),
      })
      .visibleTo('seenBy'),
    /** The trace of a shot. It is a row and no event, so that the one who fires can predict it. */
    shots: t
      .table({
        player: t.owner(),
        team,
        x: t.x(),
        y: t.y(),
        aim: t.angle(),
        length: t.number({ step: 0.01 }),
        hit: t.boolean(),
        age: count,
        seenBy: t.audience(),
      })
      .visibleTo('seenBy'),
  },
  controls: { x: stick, y: stick, aim: t.angle().default(0), fire: t.boolean().default(false) },
  lagCompensation: ['soldiers'],
  events: { downed: { player: t.player(), by: t.player() } },
  timers: { respawn: { player: t.player() }, fade: { player: t.player() }, nextRound: {} },
});

export type Shooter = typeof shooter;
