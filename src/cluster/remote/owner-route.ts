import type { Clock } from '../../base/clock.js';
import type { WorldCommand } from '../../host/protocol/messages.js';
import type { WorldRoute } from '../../supervisor/handles/world-handle.js';
import type { Peer } from '../bus/peer.js';

/** How long an input waits for others to share its packet, unless it is known when its world will tick. */
const WAIT_MS = { forTick: 5, other: 1 };
/** For a timer that is late. */
const SLACK_MS = 2;

/**
 * The way from a gateway to a world's owner. A packet wakes three processes, which costs more than the inputs in it. So
 * those whose result shows only in the next tick leave together, just in time for that tick.
 */
export class OwnerRoute implements WorldRoute {
  private leaveAt = -Infinity;

  constructor(
    private readonly owner: Peer,
    private readonly fence: number,
    private readonly tickMs: number,
    private readonly clock: Clock,
  ) {}

  /** The owner has said, half a round trip ago, how long it takes inputs for the next tick. */
  noteLastCall(ms: number | undefined): void {
    const now = this.clock.now();
    const leftMs = ms === undefined ? 0 : ms - this.owner.roundTripMs(now) - SLACK_MS;
    this.leaveAt = leftMs > 0 ? now + leftMs : -Infinity;
  }

  private departure(forTick: boolean): number {
    const now = this.clock.now();
    if (!forTick) return now + WAIT_MS.other;
    // What is too late for one tick waits for the next, though the frame between has not come yet.
    const leaveAt = this.leaveAt > now ? this.leaveAt : this.leaveAt + this.tickMs;
    return leaveAt > now ? leaveAt : now + WAIT_MS.forTick;
  }

  send(command: WorldCommand): void {
    this.owner.tell('command', command.world, this.fence, command);
  }

  sendInput(world: number, player: number, input: Uint8Array, forTick: boolean): boolean {
    if (this.owner.isBehind) return false;
    // A copy, since a socket's buffer does not last until the batch leaves.
    this.owner.tellBy(this.departure(forTick), 'input', world, this.fence, player, new Uint8Array(input));
    return true;
  }

  sendData(command: WorldCommand & { type: 'data' }): boolean {
    if (this.owner.isBehind) return false;
    this.owner.tellBy(this.departure(false), 'command', command.world, this.fence, command);
    return true;
  }
}
