import type { Payload } from '../../game/schema/values.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { MOVED } from './reasons.js';
import type { Holder } from './saved-data-lock.js';
import type { Seating } from './seating.js';

/** One of this server's worlds, as far as it has copies of its players' saved data. */
export class SavedDataHolder implements Holder {
  constructor(private readonly seating: Seating) {}

  get world(): LocalWorldHandle | undefined {
    return this.seating.world;
  }

  /**
   * Takes an account's saved data from this world, and resolves to whether all that it saved is stored. That costs the
   * account its seat, unless the seat is kept. With `isArriving`, it may have left already, by a transfer yet to be heard of.
   */
  async release(account: number, isArriving = false): Promise<boolean> {
    const { seating } = this;
    const { seats } = seating;
    const world = this.world as LocalWorldHandle;
    if (isArriving && seats.get(account)?.player) await world.ask('flush', { epoch: world.epoch }).catch(() => {});
    const seat = seats.get(account);
    if (seat?.player) {
      if (seat.state.is === 'taking') await seat.state.settled;
      if (seats.get(account) === seat) {
        const isStored = seating.vacate(seat, MOVED);
        return seating.keepsSeats ? world.ask('giveUpSaved', { player: seat.player }).catch(() => true) : isStored;
      }
    }
    return seating.finishLeaving(account);
  }

  /** The account's saved data as leaving would make it, if it plays here. */
  async savedAfterLeaving(account: number): Promise<Payload | undefined> {
    const isPlaying = this.seating.seats.get(account)?.player !== undefined;
    return (isPlaying && (await this.world?.ask('rehearseLeave', { account }))) || undefined;
  }
}
