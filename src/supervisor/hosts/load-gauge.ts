import type { HostLoad } from '../../host/protocol/messages.js';

/** Loads that differ by less than this are the same but for noise. */
const LOAD_STEP = 0.1;
/** A host with this many steps of load, or more, has next to no room. */
const FULL_STEPS = 8;
const LEAST_ROOM = 0.01;

/** How busy one host was in its last second, and how many worlds it has gained that this does not show yet. */
export class LoadGauge {
  busy = 0;
  lateMs = 0;
  /** While the host takes no new worlds or players, why. */
  overload: string | undefined;
  private gainedSinceReport = 0;
  /** These ran for only a part of the second that the last report covers. */
  private gainedBeforeReport = 0;

  note({ busy, lateMs }: HostLoad): void {
    this.busy = busy;
    this.lateMs = lateMs;
    this.gainedBeforeReport = this.gainedSinceReport;
    this.gainedSinceReport = 0;
  }

  addWorld(): void {
    this.gainedSinceReport++;
  }

  /**
   * The next world goes to the host for which this is least. Nobody knows yet what new worlds cost, so a rush of them
   * is shared out in proportion to the room that each host has.
   */
  get weight(): number {
    const room = Math.max(LEAST_ROOM, FULL_STEPS - Math.floor(this.busy / LOAD_STEP));
    return (this.gainedBeforeReport + this.gainedSinceReport + 1) / room;
  }
}
