import type { LimitHit } from '../../lobby/limits/limits.js';
import type { InputHeader } from '../../wire/messages/input.js';
import type { ServerMessage } from '../../wire/messages/lobby.js';
import type { PlayedWorld } from './world-feeds.js';

/** Passes one client's inputs to its world, once each. Their payloads are left to the host, which must decode them anyway. */
export class SeatInputs {
  private world: PlayedWorld | undefined;
  private player: number | undefined;
  private seat = 0;
  private epoch = 0;
  /** The newest id of each kind of input in this seat. One that is not above it has been passed on already. */
  private lastInput = 0;
  private lastControls = 0;

  enter(world: PlayedWorld, seat: number, player: number | undefined): void {
    if (seat !== this.seat) this.lastInput = this.lastControls = 0;
    this.world = world;
    this.epoch = world.epoch;
    this.seat = seat;
    this.player = player;
  }

  exit(): void {
    this.world = undefined;
  }

  /** Returns what to tell the client, if a one-off input of theirs goes no further. */
  pass(
    { isOneOff, seat, epoch, id }: InputHeader,
    message: Uint8Array,
    hit: LimitHit | undefined,
  ): ServerMessage | undefined {
    const { world, player } = this;
    if (!world || seat !== this.seat || epoch !== this.epoch) return undefined;
    if (id <= (isOneOff ? this.lastInput : this.lastControls)) return undefined;
    if (isOneOff) this.lastInput = id;
    else this.lastControls = id;
    const reason = hit?.message ?? (player ? world.input(player, message) : 'A spectator cannot play');
    return reason !== undefined && isOneOff ? { type: 'dropped', seat, id, reason } : undefined;
  }
}
