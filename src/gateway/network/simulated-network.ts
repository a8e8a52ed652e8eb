import type { Clock } from '../../base/clock.js';
import { BadNetwork } from '../../link/network-simulator.js';

type Passage = Pick<BadNetwork, 'datagram' | 'segment'>;

/** What the network between the server and its clients is made to do, for trying a game out. */
export interface Weather {
  readonly isClear: boolean;
  readonly incoming: Passage;
  readonly outgoing: Passage;
  /** The two directions of one more TCP connection. A loss holds up only its own stream. */
  stream(): { incoming: Passage; outgoing: Passage };
}

const direct: Passage = { datagram: (_bytes, deliver) => deliver(), segment: (deliver) => deliver() };
const clear = { incoming: direct, outgoing: direct };

/** `lagMs` is added to the round trip, and `loss` is the share of packets lost each way. */
export function weatherOf(lagMs: number, loss: number, clock: Clock): Weather {
  if (!lagMs && !loss) return { ...clear, isClear: true, stream: () => clear };
  let seed = 0;
  const passage = (): Passage => new BadNetwork({ latencyMs: lagMs / 2, loss }, ++seed, clock);
  const stream = (): { incoming: Passage; outgoing: Passage } => ({ incoming: passage(), outgoing: passage() });
  return { ...stream(), isClear: false, stream };
}
