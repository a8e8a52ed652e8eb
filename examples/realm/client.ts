import type { Seat, Session } from 'tickwell/client';
import { type Dungeon, dungeon } from './dungeon/game.js';
import { TICK_MS } from './hero.js';
import { waypoint } from './paths.js';
import { isDoor, type PlaceKind, type Point, placeOf, sameTile } from './tiles.js';
import { TOWN_KEY, type Town, town } from './town/game.js';

export type HeroSeat = Seat<Town> | Seat<Dungeon>;

const PATIENCE_MS = 30_000;

export const isInTown = (seat: HeroSeat): seat is Seat<Town> => seat.schema.id === town.id;

/** TypeScript cannot call a generic method of two games at once. Both have the same events. */
export const eventsOf = (seat: HeroSeat): Pick<Seat<Town>, 'onEvent'> => seat as Seat<Town>;

/** Takes back the hero's seat, wherever it is, or else enters the town. Their party stays where it is. */
export async function enterRealm(session: Session): Promise<HeroSeat> {
  return (await session.resume([town, dungeon])) ?? session.play(town, { key: TOWN_KEY, alone: true });
}

/** Steers towards a point in each tick, until `isOver` or the patience runs out. Returns whether it was over. */
async function steer(seat: HeroSeat, goal: Point, isOver: (hero: Point | undefined) => boolean): Promise<boolean> {
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; ) {
    const [hero] = seat.mine.heroes;
    if (isOver(hero)) return true;
    if (hero && seat.status === 'playing') seat.control({ to: waypoint(seat.level, hero, goal) });
    await new Promise((resolve) => setTimeout(resolve, TICK_MS));
  }
  return false;
}

/** Walks to a tile, or to the first place of a kind. The result is false if the seat closes, or after 30 s. */
export async function walkTo(seat: HeroSeat, where: PlaceKind | Point): Promise<boolean> {
  const goal = typeof where === 'string' ? placeOf(seat.level, where) : where;
  const isOver = await steer(seat, goal, (hero) => seat.status === 'closed' || (!!hero && sameTile(hero, goal)));
  return isOver && seat.status !== 'closed';
}

/** Walks onto the door of a seat's world, and gives the seat on its other side, or else why it stayed shut. */
export async function goThroughDoor(
  session: Session,
  seat: HeroSeat,
): Promise<{ seat: HeroSeat } | { reason: string }> {
  let result: { seat: HeroSeat } | { reason: string } | undefined;
  const stops = [
    session.onSeat([town, dungeon], (next) => (result = { seat: next })),
    eventsOf(seat).onEvent('doorShut', ({ reason }) => (result ??= { reason })),
  ];
  void seat.closed.then(({ code, message }) => code === 'transferred' || (result ??= { reason: message }));
  // A door notices a hero who steps onto it, and not one who stands there.
  const [hero] = seat.mine.heroes;
  if (hero && isDoor(seat.level, hero)) await walkTo(seat, isInTown(seat) ? 'landing' : 'spawn');
  await steer(seat, placeOf(seat.level, 'door'), () => result !== undefined);
  for (const stop of stops) stop();
  return result ?? { reason: 'The door did not open in time' };
}
