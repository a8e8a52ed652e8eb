import { hostname } from 'node:os';
import type { NodeAnswer } from '../cluster/bus/services.js';
import type { Lobby } from '../lobby/lobby.js';
import type { BusCounts } from './monitoring/stats.js';
import { type Settings, StartError } from './settings/settings.js';

/** How a server stands to others: alone, or as a node of a cluster. */
export interface Topology {
  readonly name: string;
  /** The result has every node run its own `serve`. */
  everywhere<Request, Answer>(
    service: string,
    serve: (request: Request) => Answer | Promise<Answer>,
  ): (request: Request) => Promise<NodeAnswer<Answer>[]>;
  /** Why a load balancer should send no clients here. */
  faults(): (string | false)[];
  /** The addresses of other gateways, at which an SDK client can resume. */
  gateways(): string[];
  busCounts(): BusCounts;
  /** Once every part is built. `onStranded` runs again and again while clients would be better off with another gateway. */
  started(onStranded: () => void): void;
  gamesChanged(): Promise<void>;
  drain(): Promise<{ moved: number; longestPauseMs: number }>;
  /** Before a stop, while clients are still connected. */
  windDown(): Promise<void>;
}

/** Brings the stored worlds back, all of which are this server's. */
export async function singleServer({ nodeName: name = hostname() }: Settings, lobby: Lobby): Promise<Topology> {
  await lobby.directory.recover();
  return {
    name,
    everywhere: (_service, serve) => async (request) => {
      try {
        return [{ node: name, answer: await serve(request) }];
      } catch (error) {
        return [{ node: name, error: error as Error }];
      }
    },
    faults: () => [],
    gateways: () => [],
    busCounts: () => ({ bytesSent: 0, bytesReceived: 0, repaired: 0, nodes: 1 }),
    started() {},
    async gamesChanged() {},
    drain: () =>
      Promise.reject(new StartError('This server is no node of a cluster, so its worlds have nowhere to go')),
    async windDown() {},
  };
}
