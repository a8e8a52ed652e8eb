import { hostname } from 'node:os';
import { messageOf } from '../base/errors.js';
import { NatsBus } from '../cluster/bus/nats.js';
import { Cluster, type ClusterDeps } from '../cluster/cluster.js';
import type { Stats } from './monitoring/stats.js';
import { type Settings, StartError } from './settings/settings.js';
import type { Topology } from './topology.js';

type NodeDeps = Pick<ClusterDeps, 'games' | 'overload' | 'supervisor' | 'store' | 'clock' | 'log'> & {
  readonly stats: Stats;
};

/** Makes the server a node of a cluster. A server that stands alone never loads this file, nor with it NATS's client. */
export async function joinCluster(
  settings: Settings & { readonly nats: string[] },
  deps: NodeDeps,
  undo: (() => unknown)[],
): Promise<Topology> {
  const { nodeName: name = `${hostname()}-${process.pid}`, role, publicUrl: url, leaseMs } = settings;
  const { supervisor, stats, log } = deps;
  const bus = await NatsBus.open(settings, name, log).catch((error) => {
    throw new StartError(messageOf(error));
  });
  undo.push(() => bus.close());
  const load = (): number => stats.hosts().reduce((sum, { busy }) => sum + busy, 0) / settings.hosts;
  const cluster = new Cluster({ ...deps, name, role, url, leaseMs, sleepSeconds: settings.sleepSeconds, bus, load });
  return {
    name,
    backend: cluster.backend,
    async open(accountSessions) {
      undo.push(async () => {
        await supervisor.close();
        await cluster.close();
      });
      await cluster.open(accountSessions);
      log.info(`Node ${name} has joined the cluster, in the role ${role}. Nodes: ${cluster.peers.all.length}`);
    },
    whenHosted: (work) => (role === 'gateway' ? Promise.resolve() : work),
    bundles: () => cluster.bundles(),
    everywhere: (service, serve) => cluster.services.add(service, serve),
    faults: () => cluster.faults(),
    gateways: () => cluster.gateways(),
    busCounts: () => ({ ...cluster.peers.counts, nodes: cluster.peers.all.filter(({ isUp }) => isUp).length }),
    started(onStranded) {
      cluster.on('stranded', onStranded);
      cluster.services.open();
    },
    gamesChanged: () => cluster.spreadStatus(),
    drain: () => cluster.drain(),
    windDown: () => cluster.windDown(),
  };
}
