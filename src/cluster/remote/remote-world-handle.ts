import type { Clock } from '../../base/clock.js';
import { WorldHandle } from '../../supervisor/handles/world-handle.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Peer } from '../bus/peer.js';
import type { Epoch } from '../messages.js';
import { OwnerRoute } from './owner-route.js';

/** A world of the cluster, as this node's gateways see it. */
export class RemoteWorldHandle extends WorldHandle {
  protected route: OwnerRoute | undefined;

  constructor(
    id: number,
    facts: GameFacts,
    private readonly clock: Clock,
  ) {
    super(id, id, facts, 0);
  }

  get hasChannels(): boolean {
    return this.channels.size > 0;
  }

  override framed(frame: Uint8Array, lastCallMs?: number): void {
    this.route?.noteLastCall(lastCallMs);
    super.framed(frame);
  }

  refused(channel: number, reason: string): void {
    this.channels.get(channel)?.listener.refused?.(reason);
  }

  resume(owner: Peer, fence: number, running: Epoch, facts: GameFacts): void {
    const { epoch, options, levelMessage, paused, awaitsPlayers = false } = running;
    this.route = new OwnerRoute(owner, fence, facts.schema.tickMs ?? 0, this.clock);
    this.epoch = epoch;
    this.awaitsPlayers = awaitsPlayers;
    this.reopen({ options, levelMessage, players: [] }, facts, paused);
    this.proceed();
  }
}
