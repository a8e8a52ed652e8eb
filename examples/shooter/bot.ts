import type { Bot, Level } from 'tickwell';
import { hasClearLine } from './fog.js';
import { MAX_TILES, type Shooter } from './game.js';
import { ahead, bearing, distance, FLOOR, isWall, type Point, placesOf, SIDES, SPAWN } from './tiles.js';

const REACTION_MS = 450;
/** How far the aim strays to either side, in radians. */
const SHAKE = 0.14;
/** A bot closes in to this distance, and backs away from nearer. */
const FIGHT_AT = 4;

const keyOf = ({ x, y }: Point): number => Math.floor(y) * MAX_TILES + Math.floor(x);

/** The centre of the next tile on a shortest way to the goal. There is none at the goal, or with no way there. */
function nextTile(level: Level<Shooter>, from: Point, goal: Point): Point | undefined {
  const queue = [{ x: Math.floor(goal.x) + 0.5, y: Math.floor(goal.y) + 0.5 }];
  const reached = new Set([keyOf(goal)]);
  for (const tile of queue) {
    for (const [across, down] of SIDES) {
      const beside = { x: tile.x + across, y: tile.y + down };
      if (isWall(level, beside.x, beside.y) || reached.has(keyOf(beside))) continue;
      if (keyOf(beside) === keyOf(from)) return tile;
      reached.add(keyOf(beside));
      queue.push(beside);
    }
  }
  return undefined;
}

/** Roams, goes where its team has seen an enemy, and sidesteps as it shoots. It is in the same fog as a person. */
export function bot(me: Bot<Shooter>): () => void {
  const { level, random } = me;
  const places = [FLOOR, SPAWN.red, SPAWN.blue].flatMap((kind) => placesOf(level, kind));
  let goal = random.pick(places);
  let firesAt: number | undefined;
  let side = 1;

  return () => {
    const [own] = me.mine.soldiers;
    if (!own) return;
    const enemies = me.state.soldiers.filter(({ team, faded }) => team !== own.team && !faded);
    enemies.sort((a, b) => distance(own, a) - distance(own, b));
    if (enemies.length) goal = { x: enemies[0].x, y: enemies[0].y };

    const target = enemies.find((enemy) => hasClearLine(level, own, enemy));
    if (target) {
      firesAt ??= me.time + REACTION_MS;
      if (random.float() < 0.15) side = -side;
      const aim = bearing(own, target) + random.float(-SHAKE, SHAKE);
      const way = aim + side * (distance(own, target) > FIGHT_AT ? 1 : 2);
      return me.control({ ...ahead({ x: 0, y: 0 }, way, 0.7), aim, fire: me.time >= firesAt });
    }

    firesAt = undefined;
    const next = nextTile(level, own, goal);
    if (!next) goal = random.pick(places);
    const aim = next ? bearing(own, next) : own.aim;
    me.control({ ...ahead({ x: 0, y: 0 }, aim, next ? 0.8 : 0), aim });
  };
}
