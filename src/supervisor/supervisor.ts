import type { Clock } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Payload } from '../game/schema/values.js';
import { type Command, Refused, WORLD_GONE } from '../host/protocol/messages.js';
import type { HostLimits } from '../host/protocol/watchdog.js';
import type { WorldRow } from '../store/queries/worlds.js';
import { type Store, StoreUnavailable } from '../store/store.js';
import type { WorldKind } from '../store/tables.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Ending, StoredWorld } from '../world/journal/records.js';
import type { BundleStore } from './bundle-store.js';
import { blameFor, CRASH_MEMORY_MS } from './crash-blame.js';
import { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import { HostPool, type PooledHost } from './hosts/host-pool.js';
import type { Death, StartHost } from './hosts/host-process.js';
import { relayJournal } from './journal-relay.js';
import { LateEndings } from './late-endings.js';

/** How many worlds are read and rebuilt at a time. */
export const RECOVERY_WIDTH = 32;
/** How many hosts may die under the loading of stored code before the code itself is blamed. */
const LOAD_TRIES = 5;
/** How long a recovery waits for a database that is out of reach, before it tries again. */
const STORE_RETRY_MS = 500;
const STOPPED: Ending = { cause: 'killed', reason: 'The server is stopping' };

interface WorldRecord {
  readonly kind: WorldKind;
  readonly owner_id: number | null;
  readonly invite: string;
  /** This node, in a cluster. */
  readonly node_id?: number;
}

export interface SupervisorDeps {
  readonly store: Store;
  readonly bundleStore: BundleStore;
  readonly startHost: StartHost;
  readonly hosts: number;
  readonly limits: HostLimits;
  readonly clock: Clock;
  readonly log: Log;
}

/** Runs `action` on every item, on at most `width` at a time. */
export async function inParallel<Item>(
  items: readonly Item[],
  width: number,
  action: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const work = async (): Promise<void> => {
    for (const item of queue) await action(item);
  };
  await Promise.all(Array.from({ length: width }, work));
}

/** Keeps worlds running: it starts them on hosts, and brings them back when a host or the whole server has died. */
export class Supervisor {
  readonly worlds = new Set<LocalWorldHandle>();
  readonly pool: HostPool;
  /** The starts that are under way. */
  readonly starting = new Set<Promise<unknown>>();
  private readonly endings: LateEndings;
  private readonly ids = new Set<number>();
  private served: ReadonlyMap<string, GameFacts> = new Map();
  private lastKey = 0;
  private closing = false;

  constructor(readonly deps: SupervisorDeps) {
    const { startHost, hosts, bundleStore, clock, store, log } = deps;
    this.endings = new LateEndings(deps);
    this.pool = new HostPool(startHost, hosts, bundleStore, clock, {
      write: (host, writes) => void relayJournal(host, writes, store, log),
      crashed: (host, death) => this.crashed(host, death),
    });
  }

  /** The code that each game's worlds should run, by game id. */
  get games(): ReadonlyMap<string, GameFacts> {
    return this.served;
  }

  /** Worlds that start or recover from now on get this code. A reload moves the ones that run. */
  serve(games: ReadonlyMap<string, GameFacts>): void {
    this.served = games;
  }

  /** Without `kept`, the world is a practice world, which has no id and no journal. */
  start(facts: GameFacts, options: Payload, kept?: WorldRecord): Promise<LocalWorldHandle> {
    const start = this.create(facts, options, kept).finally(() => this.starting.delete(start));
    this.starting.add(start);
    return start;
  }

  private pickHost(): PooledHost {
    if (this.closing) throw new Refused({ cause: 'gone', message: STOPPED.reason });
    return this.pool.pick();
  }

  private async create(facts: GameFacts, options: Payload, kept?: WorldRecord): Promise<LocalWorldHandle> {
    const { bundle, schema } = facts;
    const loader = this.pickHost();
    await this.pool.load(loader, bundle);
    const level = await loader.ask('level', { bundle, options });
    const id = kept && (await this.deps.store.query('addWorld', { ...kept, game: schema.id, level }));
    const world = this.track(id, facts, 0, kept?.node_id === undefined ? undefined : 0);
    try {
      const host = this.place(world, this.pickHost());
      await this.pool.load(host, bundle);
      if (world.ending) throw new Refused(WORLD_GONE);
      await host.ask('start', { world: world.key, bundle, options, level, kept: !!kept }, (running) => {
        if (kept) this.deps.log.info(`${world.name} started`);
        world.resume(running, facts);
      });
    } catch (error) {
      // The host reports an end that the game chose, once it is stored.
      if (error instanceof Refused && error.refusal.cause === 'finished') throw error;
      const detail = error instanceof Refused ? error.refusal.detail : undefined;
      this.end(world, this.closing ? STOPPED : { cause: 'error', reason: messageOf(error), detail });
      throw error;
    }
    return world;
  }

  /** Brings back the worlds that ran when the server last stopped. `adopt` sees each before it runs. */
  async recoverAll(adopt: (world: LocalWorldHandle, row: WorldRow) => void): Promise<void> {
    const { store, clock, log } = this.deps;
    const began = clock.now();
    const rows = (await store.query('worlds')).filter((row) => row.end_cause === null);
    await inParallel(rows, RECOVERY_WIDTH, (row) => this.bringBack(row, undefined, adopt));
    if (rows.length)
      log.info(`Recovered ${this.worlds.size} of ${rows.length} worlds in ${Math.round(clock.now() - began)} ms`);
  }

  /** Settles when a stored world runs again, or has been set aside. Its last owner may have `handed` it over. */
  async bringBack(
    row: WorldRow,
    fence: number | undefined,
    adopt: (world: LocalWorldHandle, row: WorldRow) => void,
    handed?: StoredWorld,
  ): Promise<void> {
    const facts = this.games.get(row.game) ?? (await this.storedFacts(row, fence));
    if (!facts || this.closing) return;
    const world = this.track(row.id, facts, row.epoch, fence);
    adopt(world, row);
    void this.recover(world, this.place(world, this.pool.pick()), [], handed);
    await world.settled();
  }

  /** Whether the world is here, or has ended here and the store has yet to hear of it. */
  has(id: number): boolean {
    return this.ids.has(id) || this.endings.unstored.has(id);
  }

  /** The facts of a game that is no longer served. Its worlds play on with the code that was stored. */
  private async storedFacts(
    row: WorldRow,
    fence: number | undefined,
    tries = LOAD_TRIES,
  ): Promise<GameFacts | undefined> {
    try {
      const { records } = await this.deps.store.query('tail', row.id);
      if (!records.length) throw new Error('its journal has no good snapshot');
      return await this.pool.load(this.pickHost(), records[0].bundle);
    } catch (error) {
      if (this.closing) return undefined;
      if (error instanceof HostLost && tries > 1) return this.storedFacts(row, fence, tries - 1);
      if (error instanceof StoreUnavailable) throw error;
      const reason = `The world could not be recovered: ${messageOf(error)}`;
      this.deps.log.error(`World ${row.id} (${row.game}) is set aside. ${reason}`);
      this.endings.add({ world: row.id, fence }, row.game, { cause: 'set-aside', reason });
      return undefined;
    }
  }

  /** Stops every world with all of it stored, to be recovered by the next server. */
  async close(): Promise<void> {
    this.closing = true;
    const releasing = [...this.worlds].map(async (world) => {
      if (world.id === undefined) return world.isRunning && Promise.race([world.stop(STOPPED), world.host?.exited]);
      if (!world.isRunning) return;
      world.suspend();
      await world.host?.ask('release', { world: world.key, checkpoint: true });
    });
    await Promise.allSettled(releasing);
    this.endings.close();
    await this.pool.close();
  }

  place(world: LocalWorldHandle, host: PooledHost): PooledHost {
    world.suspend();
    world.host?.worlds.delete(world.key);
    world.host = host;
    world.journalledBatch = 0;
    world.upgradingTo = undefined;
    host.worlds.set(world.key, world);
    host.placed++;
    return host;
  }

  /**
   * Loads the code that wrote a world. That can fail for good, as when it reads a file that a deploy has removed. The
   * game's current code then takes over from the snapshot, since no other rules may run the steps after it.
   */
  private async withCode(
    world: LocalWorldHandle,
    host: PooledHost,
    stored: StoredWorld,
  ): Promise<{ written: GameFacts; stored: StoredWorld }> {
    const [snapshot, ...steps] = stored.records;
    try {
      return { written: await this.pool.load(host, snapshot.bundle), stored };
    } catch (error) {
      const bundle = this.games.get(world.facts.schema.id)?.bundle;
      if (error instanceof HostLost || error instanceof StoreUnavailable) throw error;
      if (!bundle || bundle === snapshot.bundle || bundle === world.unfitFor) throw error;
      const loss = steps.length ? ', and loses the play since' : '';
      this.deps.log.warn(
        `${world.name}: Its old code no longer loads (${messageOf(error)}). It is upgraded from its snapshot${loss}`,
      );
      const records = [{ ...snapshot, bundle }];
      const damaged = stored.damaged || steps.length > 0;
      return { written: await this.pool.load(host, bundle), stored: { ...stored, records, damaged, orphaned: true } };
    }
  }

  /** Resumes a world on the host that it was placed on, in a new epoch, and upgrades it to the game's current code. */
  async restore(
    world: LocalWorldHandle,
    host: PooledHost,
    given: StoredWorld,
    nextSeq: number,
    retry: Command[] = [],
  ): Promise<void> {
    const { written, stored } = await this.withCode(world, host, given);
    const served = this.games.get(written.schema.id) ?? written;
    const keepsCode = served.bundle === world.unfitFor || !(await this.mayUpgrade(world, written, served));
    const current = keepsCode ? written : await this.pool.load(host, served.bundle);
    if (world.ending || world.host !== host) return;
    if (current.bundle !== written.bundle) world.upgradingTo = current.bundle;
    const request = {
      world: world.key,
      bundle: current.bundle,
      epoch: ++world.epoch,
      nextSeq,
      stored,
      kept: world.id !== undefined,
    };
    await host.ask('restore', request, (running) => {
      world.upgradingTo = undefined;
      for (const warning of running.warnings) this.deps.log.warn(`${world.name}: ${warning}`);
      world.resume(running, running.bundle === current.bundle ? current : written, retry);
    });
  }

  /** A reload has just loaded its code. Only a world that comes from another node may have newer code than this one. */
  private async mayUpgrade(world: LocalWorldHandle, from: GameFacts, to: GameFacts): Promise<boolean> {
    return world.hasRun || this.deps.bundleStore.supersedes(to.bundle, from.bundle);
  }

  /** If a host dies under the world, the verdict on that host decides what comes next. */
  setAsideUnlessLost(world: LocalWorldHandle, host: PooledHost, error: unknown): void {
    if (error instanceof HostLost || world.host !== host || this.closing) return;
    this.end(world, { cause: 'set-aside', reason: `The world could not be recovered: ${messageOf(error)}` });
  }

  private async recover(
    world: LocalWorldHandle,
    host: PooledHost,
    retry: Command[] = [],
    handed?: StoredWorld,
  ): Promise<void> {
    try {
      if (handed) return await this.restore(world, host, handed, handed.records[0].seq + 1);
      const { level, records, nextSeq, damaged } = await this.deps.store.query('tail', world.id as number);
      if (!records.length && damaged.length) throw new Error('its journal has no good snapshot');
      if (!records.length) return this.end(world, { cause: 'killed', reason: 'It was interrupted as it started' });
      const last = records[records.length - 1].seq;
      if (damaged.length) {
        this.deps.log.warn(
          `${world.name}: its journal is damaged at record ${damaged.join(', ')}. It recovers to its last good record, ${last}`,
        );
      }
      await this.restore(world, host, { level, records, damaged: damaged.some((seq) => seq > last) }, nextSeq, retry);
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) return this.setAsideUnlessLost(world, host, error);
      await new Promise<void>((resolve) => this.deps.clock.after(STORE_RETRY_MS, resolve));
      if (world.host === host && !world.ending && !this.closing) await this.recover(world, host, retry);
    }
  }

  private crashed(host: PooledHost, death: Death): void {
    const { clock, log, limits } = this.deps;
    const worlds = [...host.worlds.values()];
    const isExplained = death.cause === 'stuck' && host.worlds.has(death.suspect);
    const suspects = worlds.map((world) => {
      const count = clock.now() - world.crashes.at < CRASH_MEMORY_MS ? world.crashes.count + 1 : 1;
      if (!isExplained) world.crashes = { count, at: clock.now() };
      return { world, key: world.key, crashes: count, recovering: !world.isRunning && world.epoch > 0 };
    });
    for (const world of worlds) world.suspend();
    if (this.closing || !worlds.length) return;
    const what = { stuck: 'was stuck', memory: 'ran out of memory', died: `died (${death.detail})` }[death.cause];
    log.error(`A host with ${worlds.length} ${worlds.length === 1 ? 'world' : 'worlds'} ${what}`);

    const { ended, cleared, apart, retried } = blameFor(suspects, death, this.pool.isSolitary(host), limits);
    const bringBack = (world: LocalWorldHandle, pick: () => PooledHost): void => {
      if (world.id === undefined) {
        this.end(world, { cause: 'killed', reason: `The game's process ${what}` });
        return;
      }
      const retry = world === retried?.world ? host.inputsSince(world.key, world.journalledBatch) : [];
      void this.recover(world, this.place(world, pick()), retry);
    };
    for (const {
      world: { world },
      ending,
    } of ended) {
      if (!world.upgradingTo) this.end(world, ending);
      else {
        log.warn(`${world.name}: It stays on its old code, since the game's process ${what} in the upgrade`);
        world.unfitFor = world.upgradingTo;
        bringBack(world, () => this.pool.pick());
      }
    }
    for (const { world } of cleared) bringBack(world, () => this.pool.pick());
    for (const group of apart) {
      let own: PooledHost | undefined;
      for (const { world } of group) bringBack(world, () => (own ??= this.pool.pickApart()));
    }
  }

  private track(id: number | undefined, facts: GameFacts, epoch: number, fence: number | undefined): LocalWorldHandle {
    const world = new LocalWorldHandle(++this.lastKey, id, facts, epoch, fence);
    this.worlds.add(world);
    if (id !== undefined) this.ids.add(id);
    world.once('ended', (ending, unstored) => {
      const { cause, reason, detail } = ending;
      const { log } = this.deps;
      if (id !== undefined && unstored) this.endings.add({ world: id, fence }, facts.schema.id, ending, unstored);
      this.worlds.delete(world);
      this.ids.delete(id as number);
      this.pool.dismissIdle();
      if (world.isGivenUp) return;
      if (cause === 'finished' || cause === 'killed' || cause === 'empty') {
        if (id !== undefined) log.info(`${world.name} ended: ${reason}`);
        return;
      }
      const replay = id === undefined ? '' : `. To look into it: tickwell replay ${id}`;
      log.error(`${world.name} ${cause === 'set-aside' ? 'is set aside' : 'stopped'}. ${reason}${replay}`, detail);
    });
    return world;
  }

  /** Ends a world that has no host to end it. */
  private end(world: LocalWorldHandle, ending: Ending): void {
    world.finish(ending, []);
  }

  /** Deletes the stored code that no game, world or journal needs, and that no other node of a cluster serves. */
  async tidy(servedElsewhere: readonly string[]): Promise<void> {
    const inUse = [...this.games.values(), ...Array.from(this.worlds, ({ facts }) => facts)];
    await this.deps.bundleStore
      .tidy([...new Set([...inUse.map(({ bundle }) => bundle), ...servedElsewhere])])
      .catch((error) => this.deps.log.warn(`Old game code could not be deleted: ${messageOf(error)}`));
  }
}
