import { isListedKey, type Schema } from '../../game/schema/schema.js';
import { sameValue } from '../../game/schema/values.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import { asleep, joinRefused, LobbyError, unknownWorld } from '../errors.js';
import { type Seat, type SeatOccupant, type Session, supersedes } from '../sessions/session.js';
import type { JoinParams } from '../worlds/worlds.js';
import { LEFT, REPLACED } from './reasons.js';
import type { Seating } from './seating.js';

const seatLost = (): LobbyError => new LobbyError('seat-lost', 'Your seat is no longer held');

export function requirePlayable({ client }: Session, facts: Pick<GameFacts, 'text'>): void {
  const objection = client.objection?.(facts);
  if (objection) throw joinRefused(objection);
}

export function entryRefused({ id, entry, worlds = {} }: Schema): LobbyError {
  const keys = Object.keys(worlds);
  const some = `${keys.slice(0, 10).join(', ')}${keys.length > 10 ? ', …' : ''}`;
  const why =
    entry === 'listed'
      ? `Players can enter only these worlds of ${id}: ${some}`
      : `Only the game itself takes players to a world of ${id}`;
  return new LobbyError('permission-denied', why);
}

/** Throws unless the game's `entry` lets a client walk into this world. */
export function requireEntry({ facts: { schema }, config }: Seating): void {
  const { entry = 'open' } = schema;
  if (entry === 'server' || (entry === 'listed' && !isListedKey(schema, config.key))) throw entryRefused(schema);
}

/** Settles when a world that is being brought back knows its players. */
export async function recovered(seating: Seating): Promise<void> {
  await seating.world?.settled();
  if (seating.isRecovering || seating.world?.ending) throw unknownWorld(seating.world?.id);
}

/** Throws if the session that is in a seat is to stay there. */
function requireMayTake({ session }: Seat, occupant: SeatOccupant, { yields }: JoinParams): void {
  if (session && (supersedes(session, occupant) || (yields && session.instance?.id !== occupant.instance?.id)))
    throw new LobbyError(REPLACED.code, REPLACED.message);
}

/** Gives an occupant the seat that their account has in a world, or else a new one. */
export async function enter(
  seating: Seating,
  occupant: SeatOccupant,
  person: Person,
  params: JoinParams,
  leaveEarlier: () => unknown = () => occupant.seat?.seating.vacate(occupant.seat, LEFT),
): Promise<void> {
  if (seating.isRecovering) await recovered(seating);
  if (seating.isSleeping) throw asleep();
  const own = params.spectate ? undefined : seating.seats.get(person.account);
  if (own?.state.is === 'taking') {
    await own.state.settled;
    return enter(seating, occupant, person, params, leaveEarlier);
  }
  if (own && own === occupant.seat) return;
  if (own) {
    requireMayTake(own, occupant, params);
    let leaving: unknown;
    const attach = (): void => {
      if (seating.seats.get(person.account) !== own) throw seatLost();
      requireMayTake(own, occupant, params);
      leaving = leaveEarlier();
      if (!sameValue(own.person, person) || !sameValue(person, own.person)) seating.rename(own, person);
      seating.attach(own, occupant);
    };
    if (seating.keepsSeats && seating.facts.schema.saved)
      await seating.admission.takeBack(own, seating.world as LocalWorldHandle, attach);
    else attach();
    await leaving;
    return;
  }
  if (params.resume && !seating.knows(person.account)) throw seatLost();
  requireEntry(seating);
  if (!params.spectate && occupant.seat?.seating === seating && occupant.seat.role === 'waiting') return;
  const seat = seating.reserve(person, params.spectate ?? false);
  await seating.take(seat, occupant, params.request, leaveEarlier);
}
