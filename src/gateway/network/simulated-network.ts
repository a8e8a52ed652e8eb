import type { Clock } from '../../base/clock.js';
import { NetworkSimulator } from '../../link/network-simulator.js';

type Direction = Pick<NetworkSimulator, 'datagram' | 'segment'>;

/** What the network between the server and its clients is made to do, for trying a game out. */
export interface SimulatedNetwork {
  readonly isClear: boolean;
  readonly incoming: Direction;
  readonly outgoing: Direction;
  /** The two directions of one more TCP connection. A loss holds up only its own stream. */
  stream(): { incoming: Direction; outgoing: Direction };
}

const direct: Direction = { datagram: (_bytes, deliver) => deliver(), segment: (deliver) => deliver() };
const clear = { incoming: direct, outgoing: direct };

/** `lagMs` is added to the round trip, and `loss` is the share of packets lost each way. */
export function simulatedNetwork(lagMs: number, loss: number, clock: Clock): SimulatedNetwork {
  if (!lagMs && !loss) return { ...clear, isClear: true, stream: () => clear };
  let seed = 0;
  const direction = (): Direction => new NetworkSimulator({ latencyMs: lagMs / 2, loss }, ++seed, clock);
  const stream = (): { incoming: Direction; outgoing: Direction } => ({ incoming: direction(), outgoing: direction() });
  return { ...stream(), isClear: false, stream };
}
