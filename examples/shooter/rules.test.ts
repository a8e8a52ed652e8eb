import { startWorld, type TestSeat, type TestWorld } from 'tickwell/testing';
import { describe, expect, test } from 'vitest';
import { HEALTH, RADIUS, RANGE, type Shooter, TICK_MS } from './game.js';
import shooter, { BREAK_MS, GRACE_MS, RESPAWN_MS } from './rules.js';
import { RELOAD_TICKS, SPEED, TRACE_TICKS } from './step.js';
import { ahead, isWall } from './tiles.js';

type Run = TestWorld<Shooter>;
type Seat = TestSeat<Shooter>;

/** A wall at x = 6, from y = 3 to 6, stands between red at (2.5, 4.5) and blue at (10.5, 4.5). */
async function duel(options = {}) {
  const run = await startWorld(shooter, { options: { level: 'pillar', bots: 0, ...options } });
  const [red, blue] = [run.join({ name: 'Ada' }), run.join({ name: 'Bob' })];
  run.tick();
  return { run, red, blue };
}

function put(run: Run, { player }: Seat, x: number, y: number): void {
  run.stage((world) => Object.assign(world.tables.soldiers.ownedBy(player)[0], { x, y }));
  run.tick();
}

/** Both stand in the open, with blue to the right of red. */
async function faceToFace(options = {}) {
  const scene = await duel(options);
  put(scene.run, scene.red, 2.5, 1.5);
  put(scene.run, scene.blue, 8.5, 1.5);
  return scene;
}

function shoot(run: Run, seat: Seat, times = 1, aim = 0): void {
  seat.hold({ aim, fire: true });
  run.tick(1 + (times - 1) * RELOAD_TICKS);
  seat.hold(undefined);
}

/** Time enough for the server's bots to come, and too little for them to down anyone. */
const BOTS_MS = 1200;

const seenBy = (seat: Seat) => seat.state.soldiers.map(({ player }) => player).sort();
const healthOf = (seat: Seat) => seat.mine.soldiers[0]?.health;

test('a newcomer joins the smaller team, at its start', async () => {
  const { run, red, blue } = await duel();
  expect(red.mine.soldiers).toMatchObject([{ team: 'red', x: 2.5, y: 4.5 }]);
  expect(blue.mine.soldiers).toMatchObject([{ team: 'blue', x: 10.5, y: 4.5 }]);
  expect(run.join().mine.members[0].team).toBe('red');
  blue.leave();
  expect([run.join(), run.join()].map(({ mine }) => mine.members[0].team)).toEqual(['blue', 'blue']);
});

test('a party shares a side while bots can even the sides, and not in a duel', async () => {
  const sidesWith = async (bots: number) => {
    const run = await startWorld(shooter, { options: { bots } });
    const friends = [1, 2, 3].map(() => run.join({ party: 7 }));
    run.advance(BOTS_MS);
    const reds = run.state.members.filter(({ team }) => team === 'red').length;
    const teams = friends.map(({ mine }) => mine.members[0].team);
    return [teams.filter((team) => team === teams[0]).length, reds, run.state.members.length - reds];
  };
  expect(await sidesWith(8)).toEqual([3, 4, 4]);
  expect(await sidesWith(4)).toEqual([2, 2, 2]);
  expect(await sidesWith(0)).toEqual([2, 2, 1]);
});

describe('a match of two against two', () => {
  /** Accounts 1 and 2 are red, and 3 and 4 blue. */
  async function match(accounts: number[]) {
    const teams = [
      [1, 2],
      [3, 4],
    ];
    const run = await startWorld(shooter, { options: { level: 'pillar', killsToWin: 1 }, teams });
    const seats = accounts.map((account) => run.join({ account }));
    run.advance(BOTS_MS);
    return { run, seats };
  }
  const sidesOf = (run: Run) => run.state.members.map(({ team }) => team).sort();
  const EVEN = ['blue', 'blue', 'red', 'red'];

  function downBy(run: Run, victim: Seat, { player }: Seat): void {
    run.stage((world) => Object.assign(world.tables.soldiers.ownedBy(victim.player)[0], { downedBy: player }));
    run.tick();
  }

  test('takes its sides from the queue, and bots stand in until the last has come', async () => {
    const { run, seats } = await match([3, 4]);
    expect(seats.map(({ mine }) => mine.soldiers[0].team)).toEqual(['blue', 'blue']);
    expect([run.state.globals.match, sidesOf(run)]).toEqual(['gathering', EVEN]);
    downBy(run, seats[0], seats[1]);
    expect(run.ratings).toEqual([]);

    const late = [1, 2].map((account) => run.join({ account }));
    run.tick();
    expect(late.map(({ mine }) => mine.soldiers[0].team)).toEqual(['red', 'red']);
    expect([run.state.globals, sidesOf(run)]).toEqual([{ red: 0, blue: 0, match: 'rated' }, EVEN]);
    run.advance(BREAK_MS);
    expect(run.state.soldiers).toHaveLength(4);
  });

  test('rates its first round by team, and no later one', async () => {
    const { run, seats } = await match([1, 2, 3, 4]);
    downBy(run, seats[0], seats[2]);
    run.advance(BREAK_MS + TICK_MS);
    downBy(run, seats[2], seats[0]);
    seats[0].leave();
    expect(run.state.globals).toMatchObject({ winner: 'red', match: 'over' });
    expect(run.ratings).toEqual([
      [
        [3, 4],
        [1, 2],
      ],
    ]);
  });

  test('is lost by leaving, and has room for a newcomer only where someone has left', async () => {
    const { run, seats } = await match([1, 2, 3, 4]);
    expect(() => run.join({ account: 5 })).toThrow('Both sides of this match are full');
    seats[3].leave();
    run.advance(BOTS_MS);
    expect([run.state.globals.winner, run.ratings, sidesOf(run)]).toEqual([
      'red',
      [
        [
          [1, 2],
          [3, 4],
        ],
      ],
      EVEN,
    ]);
    const newcomer = run.join({ account: 5 });
    run.tick(2);
    expect([newcomer.mine.members[0].team, sidesOf(run)]).toEqual(['blue', EVEN]);
  });
});

describe('moving', () => {
  test('is no faster on a diagonal', async () => {
    const { run, red } = await duel();
    red.control({ x: 1, y: 1 });
    run.tick();
    const [{ x, y }] = run.state.soldiers;
    expect(Math.hypot(x - 2.5, y - 4.5)).toBeCloseTo(SPEED, 10);
  });

  test('stops at a wall, slides along it and ends in the corner', async () => {
    const { run, red } = await duel();
    red.hold({ x: 1 });
    run.tick(60);
    expect(red.mine.soldiers).toMatchObject([{ x: 6 - RADIUS, y: 4.5 }]);
    red.hold({ x: -1, y: -1 });
    run.tick(90);
    expect(red.mine.soldiers).toMatchObject([{ x: 1.36, y: 1.36 }]);
  });
});

describe('the fog', () => {
  test('hides an enemy behind a wall, until anyone of the team has them in sight', async () => {
    const { run, red, blue } = await duel();
    const scout = run.join();
    run.tick();
    expect([seenBy(red), seenBy(blue)]).toEqual([[1, 3], [2]]);
    put(run, scout, 10.5, 1.5);
    expect([seenBy(red), seenBy(blue)]).toEqual([
      [1, 2, 3],
      [2, 3],
    ]);
    put(run, scout, 2.5, 3.5);
    expect([seenBy(red), seenBy(blue)]).toEqual([[1, 3], [2]]);
  });

  test('hides an enemy who is too far away', async () => {
    const { run, red, blue } = await duel();
    put(run, red, 1.4, 1.5);
    put(run, blue, 1.5 + RANGE, 1.5);
    expect(seenBy(red)).toEqual([1]);
    put(run, blue, 1.3 + RANGE, 1.5);
    expect(seenBy(red)).toEqual([1, 2]);
  });

  test('lets nothing that a hidden enemy does change a byte sent to others', async () => {
    const play = async (controls: Parameters<Seat['hold']>[0]) => {
      const { run, red, blue } = await duel();
      const { spectator } = run;
      blue.hold(controls);
      run.tick(20);
      return { others: [red.frames, spectator.frames], own: blue.frames };
    };
    const [still, busy] = [await play(undefined), await play({ x: -1, aim: Math.PI, fire: true })];
    expect(busy.own).not.toEqual(still.own);
    expect(busy.others).toEqual(still.others);
  });

  test('shows spectators the score and no soldier, so they can tell a friend nothing', async () => {
    const { run, red } = await faceToFace();
    shoot(run, red);
    expect(run.spectator.state).toMatchObject({ members: [{ name: 'Ada' }, { name: 'Bob' }], soldiers: [], shots: [] });
  });
});

describe('a shot', () => {
  test('passes a teammate, hurts the first enemy, and leaves a trace for a moment', async () => {
    const { run, red, blue } = await faceToFace();
    const [mate, behind] = [run.join(), run.join()];
    put(run, mate, 5.5, 1.5);
    put(run, behind, 9.5, 1.5);
    shoot(run, red);
    expect([mate, blue, behind].map(healthOf)).toEqual([HEALTH, HEALTH - 1, HEALTH]);
    expect(blue.state.shots).toMatchObject([{ x: 2.5, length: 6 - RADIUS, hit: true }]);
    run.tick(TRACE_TICKS);
    expect(blue.state.shots).toEqual([]);
  });

  test('stops at a wall, though a teammate has spotted the enemy behind it', async () => {
    const { run, red, blue } = await duel();
    put(run, run.join(), 10.5, 1.5);
    shoot(run, red);
    expect(red.mine.shots).toMatchObject([{ length: 3.5, hit: false }]);
    expect(healthOf(blue)).toBe(HEALTH);
  });

  test.for([
    { lagMs: 0, health: HEALTH },
    { lagMs: 7 * TICK_MS, health: HEALTH - 1 },
  ])('at where a runner was 7 ticks ago, with $lagMs ms of lag, leaves them $health', async ({ lagMs, health }) => {
    const { run, red, blue } = await faceToFace();
    blue.hold({ y: 1 });
    run.tick(7);
    red.lagMs = lagMs;
    shoot(run, red);
    expect(healthOf(blue)).toBe(health);
  });
});

describe('a round', () => {
  test('counts a kill, and brings the fallen back at their start', async () => {
    const { run, red, blue } = await faceToFace();
    shoot(run, red, HEALTH);
    expect(blue.heard('downed')).toEqual([{ player: blue.player, by: red.player }]);
    expect(blue.state).toMatchObject({
      globals: { red: 1, blue: 0 },
      members: [{ kills: 1 }, { deaths: 1 }],
      soldiers: [],
    });
    run.advance(RESPAWN_MS + TICK_MS);
    expect(blue.mine.soldiers).toMatchObject([{ x: 10.5, y: 4.5, health: HEALTH }]);
  });

  test('lets two who shoot each other both fall, and one of them leave while down', async () => {
    const { run, red, blue } = await faceToFace();
    blue.hold({ aim: Math.PI, fire: true });
    shoot(run, red, HEALTH);
    expect(run.state).toMatchObject({ globals: { red: 1, blue: 1 }, soldiers: [] });
    blue.leave();
    run.advance(RESPAWN_MS + TICK_MS);
    expect(seenBy(red)).toEqual([red.player]);
  });

  test('ends at the goal, stores the kills, and starts again after a break', async () => {
    const { run, red, blue } = await faceToFace({ killsToWin: 1 });
    shoot(run, red, HEALTH);
    expect(red.state.globals.winner).toBe('red');
    expect(run.scores).toEqual([
      { account: red.account, points: 1 },
      { account: blue.account, points: 0 },
    ]);
    run.advance(BREAK_MS + TICK_MS);
    expect(run.state).toMatchObject({
      globals: { red: 0, blue: 0, winner: undefined },
      members: [{ kills: 0 }, { deaths: 0 }],
      soldiers: [{ x: 2.5 }, { x: 10.5 }],
    });
  });
});

test('bots find each other and fight, never stand in a wall, and their world recovers and replays', async () => {
  const run = await startWorld(shooter);
  for (let second = 0; second < 40; second++) {
    run.advance(1000);
    if (second === 20) run.recover();
    const edges = run.state.soldiers.flatMap((soldier) =>
      [0, 1, 2, 3, 4, 5].map((turn) => ahead(soldier, turn, RADIUS - 0.01)),
    );
    expect(edges.filter(({ x, y }) => isWall(run.world.level, x, y))).toEqual([]);
  }
  expect(run.state.members).toHaveLength(8);
  expect(Math.min(run.state.globals.red, run.state.globals.blue)).toBeGreaterThan(2);
  await run.checkDeterminism();
});

test('a soldier whose player is away can be hit for the grace, and then comes back safely with its health', async () => {
  const { run, red, blue } = await faceToFace();
  blue.away();
  shoot(run, red);
  run.advance(GRACE_MS);
  shoot(run, red, HEALTH);
  expect(red.state.soldiers.find(({ team }) => team === 'blue')).toMatchObject({ faded: true, health: HEALTH - 1 });
  blue.back();
  expect(blue.mine.soldiers).toMatchObject([{ faded: false, health: HEALTH - 1, x: 10.5, y: 4.5 }]);
});

test('a quick reload leaves a soldier where it stood', async () => {
  const { run, blue } = await faceToFace();
  blue.away();
  run.advance(GRACE_MS / 2);
  blue.back();
  run.advance(GRACE_MS);
  expect(blue.mine.soldiers).toMatchObject([{ faded: false, x: 8.5, y: 1.5 }]);
});

test.for([1, 2])('a leaver is scored their kills once, with %i to win', async (killsToWin) => {
  const { run, red } = await faceToFace({ killsToWin });
  shoot(run, red, HEALTH);
  red.leave();
  expect(run.scores.filter(({ account }) => account === red.account)).toEqual([{ account: red.account, points: 1 }]);
});
