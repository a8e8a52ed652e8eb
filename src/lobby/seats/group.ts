import type { Payload } from '../../game/schema/values.js';
import { Refused, type Requests } from '../../host/protocol/messages.js';
import type { Person } from '../../world/engine/step.js';
import { asleep, joinFailed } from '../errors.js';
import type { Seat } from '../sessions/session.js';
import { recovered, requireEntry } from './enter.js';
import type { Seating } from './seating.js';

/** One who comes with others. Without a profile, the game's `admit` is asked for one. */
export interface GroupMember {
  readonly person: Person;
  readonly profile?: Payload;
}

interface GroupEntry {
  /** For `admit`. */
  readonly request?: unknown;
  /** The letter of the transfer that brings them. */
  readonly letter?: Requests['arrive'][0]['letter'];
}

async function admitAll(seating: Seating, seats: readonly Seat[], { request, letter }: GroupEntry): Promise<void> {
  const { admission } = seating;
  const world = await seating.started;
  if (seating.keepsSeats && !letter) await admission.requireKeepable(seats.map(({ person }) => person.account));
  await Promise.all(
    seats.map(async (seat) => {
      seat.profile ??= world.facts.admits ? await admission.profileOf(seat.person, world, request) : {};
    }),
  );
  await admission.joinGroup(seats, world, letter);
}

/** Gives seats to all of a party or a transfer, or to none. Each seat is then held until its session takes it. */
export async function seatGroup(seating: Seating, members: readonly GroupMember[], entry: GroupEntry): Promise<void> {
  if (seating.isRecovering) await recovered(seating);
  if (seating.isSleeping) throw asleep();
  for (const { person } of members) {
    const state = seating.seats.get(person.account)?.state;
    if (state?.is === 'taking') return state.settled.then(() => seatGroup(seating, members, entry));
  }
  const newcomers = members.filter(({ person }) => !seating.seats.has(person.account));
  if (!entry.letter) requireEntry(seating);
  if (!entry.letter?.failure) seating.requireRoom(newcomers.map(({ person }) => person.account));

  let settle = (): void => {};
  const settled = new Promise<void>((resolve) => {
    settle = resolve;
  });
  const seats = newcomers.map(({ person, profile }) =>
    Object.assign(seating.reserveForGroup(person, settled), { profile }),
  );
  try {
    await admitAll(seating, seats, entry);
  } catch (error) {
    throw error instanceof Refused && error.refusal.cause !== 'storage' ? joinFailed(error.refusal) : error;
  } finally {
    for (const seat of seats) seating.arrived(seat);
    settle();
  }
}
