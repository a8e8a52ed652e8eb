import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import { joinRefused, LobbyError } from '../errors.js';
import type { SeatOccupant, Session } from '../sessions/session.js';
import type { JoinParams } from '../worlds/worlds.js';
import { LEFT, REPLACED, type Seating } from './seating.js';

export function requirePlayable({ client }: Session, facts: Pick<GameFacts, 'text'>): void {
  const objection = client.objection?.(facts);
  if (objection) throw joinRefused(objection);
}

/** Gives an occupant the seat that their account has in a world, or else a new one. */
export async function enter(
  seating: Seating,
  occupant: SeatOccupant,
  person: Person,
  params: JoinParams,
  leaveEarlier: () => unknown = () => occupant.seat?.seating.vacate(occupant.seat, LEFT),
): Promise<void> {
  const own = params.spectate ? undefined : seating.seats.get(person.account);
  if (own?.state.is === 'taking') {
    await own.state.settled;
    return enter(seating, occupant, person, params, leaveEarlier);
  }
  if (own && own === occupant.seat) return;
  if (params.yields && own?.session && own.session.instance !== occupant.instance)
    throw new LobbyError(REPLACED.code, REPLACED.message);
  if (own) {
    const leaving = leaveEarlier();
    seating.attach(own, occupant);
    await leaving;
    return;
  }
  if (params.resume && !seating.knows(person.account)) throw new LobbyError('seat-lost', 'Your seat is no longer held');
  if (!params.spectate && occupant.seat?.seating === seating && occupant.seat.role === 'waiting') return;
  const seat = seating.reserve(person, params.spectate ?? false);
  await seating.take(seat, occupant, params.request, leaveEarlier);
}
