import type { Payload } from '../../game/schema/values.js';
import { Refused } from '../../host/protocol/messages.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Person } from '../../world/engine/step.js';
import { joinRefused } from '../errors.js';
import type { Seat } from '../sessions/session.js';
import type { SavedDataLock } from './saved-data-lock.js';

/** What `admit` throws may tell of the author's services, so it is for the log and not for whoever knocks. */
export function profileOf(person: Person, world: LocalWorldHandle, request: unknown): Promise<Payload> {
  return world.ask('admit', { person, request }).catch((error) => {
    if (!(error instanceof Refused) || error.refusal.cause !== 'error') throw error;
    throw new Refused({ ...error.refusal, message: 'The game could not check your admission' });
  });
}

/** Asks one world to take players, each with their saved data. */
export class Admission {
  /** Why players were kicked so soon after joining that their seats did not yet know them. */
  private earlyKicks: Map<number, string> | undefined;
  private joinsAsked = 0;

  constructor(private readonly savedData: SavedDataLock) {}

  /** For a player whom no seat knows. */
  kicked(player: number, reason: string): void {
    if (this.joinsAsked) (this.earlyKicks ??= new Map()).set(player, reason);
  }

  /**
   * Gives the seat its player. Saved data is in one world at a time, so a seat in another world of the game must go
   * first. The join is then rehearsed, so that a refusal leaves that seat as it is, and `leaveEarlier` runs if it passes.
   */
  async join(seat: Seat, world: LocalWorldHandle, leaveEarlier?: () => unknown): Promise<void> {
    const { id, saved } = world.facts.schema;
    const { person, profile = {} } = seat;
    if (!saved || world.id === undefined) return this.joinWith(seat, world, undefined);
    const afterLeaving = await this.savedData.afterLeaving(id, person.account, world);
    if (afterLeaving) {
      await world.ask('rehearseJoin', { person, profile, saved: afterLeaving });
      await leaveEarlier?.();
    }
    await this.savedData.handOver(id, person.account, world, (data) => this.joinWith(seat, world, data));
  }

  private async joinWith(seat: Seat, world: LocalWorldHandle, saved: Payload | undefined): Promise<void> {
    const { person, profile = {} } = seat;
    this.joinsAsked++;
    try {
      const player = await world.ask('join', { person, profile, saved });
      const kicked = this.earlyKicks?.get(player);
      if (kicked !== undefined) throw joinRefused(kicked);
      seat.player = player;
      if (seat.person !== person) seat.seating.rename(seat, seat.person);
    } finally {
      if (--this.joinsAsked === 0) this.earlyKicks = undefined;
    }
  }
}
