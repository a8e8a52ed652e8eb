import type { Bot } from 'tickwell';
import { type arenaOpen, EATING_RATIO, MASS, massOf, radiusOf } from './game.js';
import { distance, middleOf, type Point } from './motion.js';

const AIM = 400;
const POUNCE = 600;
/** Nothing smaller is hunted, so that a newcomer has time to find their feet. */
const LEAST_PREY = radiusOf(1.5 * MASS.start);

const isPrey = (hunter: number, radius: number): boolean => radius >= LEAST_PREY && hunter >= EATING_RATIO * radius;

/** Is drawn to what it can eat and pushed from what can hurt it, and goes the way of the sum. */
export function bot(me: Bot<typeof arenaOpen>): () => void {
  const caution = me.random.float(0.3, 1.5);
  let heading = me.random.float(-Math.PI, Math.PI);

  return () => {
    const own = me.mine.cells;
    if (!own.length) return me.send('respawn');
    const { cells, foods, viruses, globals } = me.state;
    const here = middleOf(own);
    const radius = Math.max(...own.map((cell) => cell.radius));

    // Its last heading counts too, so it does not dither between two foods.
    let [x, y] = [Math.cos(heading) / 2, Math.sin(heading) / 2];
    const pull = (place: Point, strength: number): void => {
      const away = distance(here, place) || 1;
      x += (strength * (place.x - here.x)) / away;
      y += (strength * (place.y - here.y)) / away;
    };

    let [meal, nearest]: [Point, number] = [{ x: 0, y: 0 }, Infinity];
    for (const food of foods) {
      const away = distance(here, food);
      if (away < nearest) [meal, nearest] = [food, away];
    }
    pull(meal, 1);

    for (const other of cells) {
      if (other.player === me.player || other.faded) continue;
      const gap = Math.max(30, distance(here, other) - other.radius - radius);
      if (other.radius >= EATING_RATIO * radius) pull(other, (-caution * 60_000) / gap ** 2);
      else if (isPrey(radius, other.radius)) pull(other, (12 * other.radius ** 2) / radius / gap);
    }
    if (radius >= EATING_RATIO * radiusOf(MASS.virus)) {
      for (const virus of viruses) if (distance(here, virus) < radius + 120) pull(virus, -3);
    }
    if (Math.max(Math.abs(here.x), Math.abs(here.y)) > globals.border - 60) pull({ x: 0, y: 0 }, 1);

    heading = Math.atan2(y, x);
    me.control({ x: Math.round(AIM * Math.cos(heading)), y: Math.round(AIM * Math.sin(heading)) });

    const landing = { x: here.x + POUNCE * Math.cos(heading), y: here.y + POUNCE * Math.sin(heading) };
    const half = radiusOf(massOf(radius) / 2);
    const prey = cells.find((other) => !other.faded && isPrey(half, other.radius) && distance(landing, other) < half);
    if (prey && own.length === 1 && me.random.float() < 0.2) me.send('split');
  };
}
