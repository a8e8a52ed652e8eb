import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import { HOST_ENTRY, STORE_WORKER } from '../base/package-paths.js';
import { pathsOf } from '../gateway/http/pages.js';
import { Accounts } from '../lobby/accounts/accounts.js';
import type { Readings } from '../lobby/limits/overload.js';
import { Lobby } from '../lobby/lobby.js';
import { Replays } from '../lobby/replays.js';
import type { DataFolder } from '../store/data-folder.js';
import { Store } from '../store/store.js';
import { BundleStore } from '../supervisor/bundle-store.js';
import { hostProcesses } from '../supervisor/hosts/host-process.js';
import { ReplayHost } from '../supervisor/hosts/replay-host.js';
import { Supervisor } from '../supervisor/supervisor.js';
import { Catalogue } from './catalogue.js';
import type { DevHooks } from './dev-hooks.js';
import type { Embedding } from './embedding/options.js';
import { trustedJwts } from './jwt-setup.js';
import { readingsOf, watchLoad } from './monitoring/overload-readings.js';
import type { Stats } from './monitoring/stats.js';
import { keepPruning, keepPruningGuests } from './retention.js';
import type { NameOf } from './settings/define.js';
import type { Settings } from './settings/settings.js';
import { singleServer, type Topology } from './topology.js';

export type Undo = (() => unknown)[];
export type Additions = Embedding & {
  readonly devHooks?: DevHooks;
  readonly readLoad?: () => Readings;
  /** What errors and warnings call a setting. Without it, its flag. */
  readonly nameOf?: NameOf;
};

interface Core {
  readonly store: Store;
  readonly supervisor: Supervisor;
  readonly catalogue: Catalogue;
  readonly accounts: Accounts;
  readonly lobby: Lobby;
  readonly replays: Replays;
  readonly topology: Topology;
}

/** Builds all that lies behind the gateways, and brings the stored worlds back. */
export async function buildCore(
  settings: Settings,
  folder: DataFolder,
  clock: Clock,
  log: Log,
  undo: Undo,
  stats: Stats,
  { site, permit, devHooks, nameOf, readLoad = () => readingsOf(stats) }: Additions,
): Promise<Core> {
  const verifyJwt = await trustedJwts(settings, nameOf);
  undo.push(folder.lock());
  const { store, warning } = await Store.open(STORE_WORKER, settings.database ?? folder.database, {
    shared: !!settings.nats,
  });
  undo.push(() => store.close());
  stats.watchStore(store);
  if (warning) log.warn(warning);

  const limits = { stuckMs: settings.stuckMs, memoryMb: settings.hostMemoryMb, maxRows: settings.maxRows };
  const bundleStore = new BundleStore(store, folder.bundles, !!settings.nats);
  const printed = log.about?.({ source: 'game' });
  const startHost = stats.watchHosts(hostProcesses(HOST_ENTRY, limits, false, printed));
  const supervisor = new Supervisor({ store, bundleStore, startHost, hosts: settings.hosts, limits, clock, log });
  undo.push(() => supervisor.close());
  const catalogue = new Catalogue(supervisor, settings.games, settings.practice, devHooks);
  const accounts = new Accounts(store, settings.demo, verifyJwt);
  const loading = catalogue.load().then(() => catalogue.checkPractice(), devHooks?.refused);
  const [taken] = await Promise.all([settings.demo ? accounts.addDemoAccounts() : [], loading]);
  for (const name of taken) log.warn(`The demo account ${name} is not added, since someone has registered that name`);

  const lobby = new Lobby({
    supervisor,
    accounts,
    store,
    clock,
    log,
    openKill: settings.openKill || settings.demo,
    permit,
    limits: settings,
    pathsOf: (game) => pathsOf(site?.path ?? '', game, catalogue.pageOf(game)),
  });
  undo.push(() => lobby.stop());
  const { nats } = settings;
  const topology = nats
    ? await (await import('./join-cluster.js')).joinCluster(
        { ...settings, nats },
        { lobby, supervisor, store, stats, clock, log },
        undo,
      )
    : await singleServer(settings, lobby);
  const replayHost = new ReplayHost(hostProcesses(HOST_ENTRY, limits, true, printed), supervisor.pool, clock);
  const replays = new Replays(store, replayHost, () => supervisor.games, lobby.requirePermit);
  undo.push(
    () => replayHost.close(),
    keepPruning(store, settings, clock),
    keepPruningGuests(accounts, lobby.members, settings, clock),
  );
  if (settings.shedLoad) undo.push(watchLoad(lobby.overload, readLoad, clock));
  await supervisor.tidy();
  return { store, supervisor, catalogue, accounts, lobby, replays, topology };
}
