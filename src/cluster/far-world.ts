import type { GameFacts } from '../host/loaded-game.js';
import { type Carrier, WorldFace } from '../supervisor/world-face.js';
import type { Epoch } from './messages.js';
import type { Peer } from './peer.js';

function carrierTo(owner: Peer, fence: number): Carrier {
  return {
    send: (command) => owner.tell('command', command.world, fence, command),
    sendInput(world, player, input) {
      // A copy, since a socket's buffer does not last until the batch leaves.
      if (!owner.isBehind) owner.tellSoon('input', world, fence, player, new Uint8Array(input));
      return !owner.isBehind;
    },
    sendData(command) {
      if (!owner.isBehind) owner.tellSoon('command', command.world, fence, command);
      return !owner.isBehind;
    },
  };
}

/** A world of the cluster, as this node's gateways see it. */
export class FarWorld extends WorldFace {
  constructor(id: number, facts: GameFacts) {
    super(id, id, facts, 0);
  }

  get hasLinks(): boolean {
    return this.links.size > 0;
  }

  refused(link: number, reason: string): void {
    this.links.get(link)?.listener.refused?.(reason);
  }

  resume(owner: Peer, fence: number, { epoch, options, levelMessage }: Epoch, facts: GameFacts): void {
    this.host = carrierTo(owner, fence);
    this.epoch = epoch;
    this.reopen({ options, levelMessage, players: [] }, facts);
    this.proceed();
  }
}
