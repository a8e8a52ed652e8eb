import { WorldHandle, type WorldRoute } from '../../supervisor/handles/world-handle.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Peer } from '../bus/peer.js';
import type { Epoch } from '../messages.js';

/** A packet wakes three processes, so inputs share them. One whose result shows only in the next tick can wait longer. */
const WAIT_MS = { forTick: 5, other: 1 };

function routeTo(owner: Peer, fence: number): WorldRoute {
  return {
    send: (command) => owner.tell('command', command.world, fence, command),
    sendInput(world, player, input, forTick) {
      const waitMs = forTick ? WAIT_MS.forTick : WAIT_MS.other;
      // A copy, since a socket's buffer does not last until the batch leaves.
      if (!owner.isBehind) owner.tellSoon(waitMs, 'input', world, fence, player, new Uint8Array(input));
      return !owner.isBehind;
    },
    sendData(command) {
      if (!owner.isBehind) owner.tellSoon(WAIT_MS.other, 'command', command.world, fence, command);
      return !owner.isBehind;
    },
  };
}

/** A world of the cluster, as this node's gateways see it. */
export class RemoteWorldHandle extends WorldHandle {
  protected route: WorldRoute | undefined;

  constructor(id: number, facts: GameFacts) {
    super(id, id, facts, 0);
  }

  get hasChannels(): boolean {
    return this.channels.size > 0;
  }

  refused(channel: number, reason: string): void {
    this.channels.get(channel)?.listener.refused?.(reason);
  }

  resume(owner: Peer, fence: number, running: Epoch, facts: GameFacts): void {
    const { epoch, options, levelMessage, paused, awaitsPlayers = false } = running;
    this.route = routeTo(owner, fence);
    this.epoch = epoch;
    this.awaitsPlayers = awaitsPlayers;
    this.reopen({ options, levelMessage, players: [] }, facts, paused);
    this.proceed();
  }
}
