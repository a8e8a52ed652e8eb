import { hostname } from 'node:os';
import type { NodeAnswer } from '../cluster/bus/services.js';
import type { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { LobbyBackend } from '../lobby/worlds/backend.js';
import type { BusCounts } from './monitoring/stats.js';
import { type Settings, StartError } from './settings/settings.js';

/** Whether a server is alone or a node of a cluster. No other part of `server/` asks which. */
export interface Topology {
  readonly name: string;
  readonly backend: LobbyBackend;
  /** Once the lobby is built: brings the stored worlds back, or joins the cluster. */
  open(accountSessions: AccountSessions): Promise<void>;
  /** Waits for work that needs a host, unless that may be a node which has yet to start. */
  whenHosted(work: Promise<void>): Promise<void>;
  /** The bundles that the nodes of a cluster serve. */
  bundles(): string[];
  /** The result has every node run its own `serve`. */
  everywhere<Request, Answer>(
    service: string,
    serve: (request: Request) => Answer | Promise<Answer>,
  ): (request: Request) => Promise<NodeAnswer<Answer>[]>;
  /** Why a load balancer should send no clients here. */
  faults(): (string | false | undefined)[];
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

/** A server that is in no cluster. All the stored worlds are its own. */
export function singleServer({ nodeName: name = hostname() }: Settings, backend: LobbyBackend): Topology {
  return {
    name,
    backend,
    open: () => backend.directory.recover(),
    whenHosted: (work) => work,
    bundles: () => [],
    everywhere: (_service, serve) => async (request) => {
      try {
        return [{ node: name, answer: await serve(request) }];
      } catch (error) {
        return [{ node: name, error: error as Error }];
      }
    },
    faults: () => [backend.worlds.overload],
    gateways: () => [],
    busCounts: () => ({ bytesSent: 0, bytesReceived: 0, repaired: 0, nodes: 1 }),
    started() {},
    async gamesChanged() {},
    drain: () =>
      Promise.reject(new StartError('This server is no node of a cluster, so its worlds have nowhere to go')),
    async windDown() {},
  };
}
