import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import { joinRefused, LobbyError } from '../errors.js';
import type { Session, Sitter } from '../sessions/session.js';
import type { JoinWishes } from '../worlds/worlds.js';
import { LEFT, type Seating } from './seating.js';

export function demandPlayable({ wire }: Session, facts: Pick<GameFacts, 'text'>): void {
  const objection = wire.objection?.(facts);
  if (objection) throw joinRefused(objection);
}

/** Gives a sitter the seat that their account has in a world, or else a new one. */
export async function enter(
  seating: Seating,
  sitter: Sitter,
  person: Person,
  wishes: JoinWishes,
  leaveEarlier: () => unknown = () => sitter.seat?.seating.vacate(sitter.seat, LEFT),
): Promise<void> {
  const own = wishes.spectate ? undefined : seating.seats.get(person.account);
  if (own?.taking) {
    await own.taking;
    return enter(seating, sitter, person, wishes, leaveEarlier);
  }
  if (own && own === sitter.seat) return;
  if (own) {
    const leaving = leaveEarlier();
    seating.attach(own, sitter);
    await leaving;
    return;
  }
  if (wishes.resume) throw new LobbyError('seat-lost', 'Your seat is no longer held');
  if (!wishes.spectate && sitter.seat?.seating === seating && sitter.seat.role === 'waiting') return;
  const seat = seating.reserve(person, wishes.spectate ?? false);
  await seating.take(seat, sitter, wishes.request, leaveEarlier);
}
