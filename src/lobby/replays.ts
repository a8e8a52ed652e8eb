import { SerialQueue } from '../base/serial-queue.js';
import type { StoredRecord } from '../store/journal/queries.js';
import type { RecordedWorld } from '../store/queries/replays.js';
import type { Store } from '../store/store.js';
import type { PooledHost } from '../supervisor/hosts/host-pool.js';
import type { ReplayHost } from '../supervisor/hosts/replay-host.js';
import type { ReplayDetail, ReplayInfo } from '../wire/messages/replay.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Caller } from './accounts/caller.js';
import { LobbyError, unknownWorld, waitingLimit } from './errors.js';
import type { RequirePermit } from './permissions.js';

export const MAX_WAITING_REPLAYS = 32;
/** The most records that are read from one snapshot on: about eight minutes of a world that ticks. */
const MAX_STRETCH = 4096;
const MAX_KNOWN_TIMES = 10_000;

interface Snapshot {
  readonly seq: number;
  readonly time: number;
}

const nothingKept = (id: number): LobbyError => new LobbyError('unknown-world', `No play of world ${id} is kept`);

function infoOf({ id, game, created_at, ended_at, end_reason }: RecordedWorld): ReplayInfo {
  return { world: id, game, startedAt: created_at, endedAt: ended_at ?? undefined, reason: end_reason ?? undefined };
}

/** Who may watch which replay, and where in a journal a moment lies. A host of their own runs them. */
export class Replays {
  private readonly serial = new SerialQueue(waitingLimit('requests for replays', MAX_WAITING_REPLAYS));
  /** The times of snapshots, by world and `seq`. Only a host reads them, since a snapshot can be large. */
  private readonly times = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly host: ReplayHost,
    private readonly games: () => ReadonlyMap<string, GameFacts>,
    private readonly requirePermit: RequirePermit,
  ) {}

  private isPublic(game: string): boolean {
    return this.games().get(game)?.schema.replays === 'public';
  }

  async list({ account }: Caller, search: { game?: string; before?: number; limit: number }): Promise<ReplayInfo[]> {
    const { game, before, limit } = search;
    const asked = game === undefined ? undefined : [game];
    const games = account?.admin ? asked : (asked ?? [...this.games().keys()]).filter((id) => this.isPublic(id));
    return (await this.store.query('recordedWorlds', { games, before, limit, openOnly: !account?.admin })).map(infoOf);
  }

  private async permitted(
    caller: Caller,
    id: number,
    invite: string | undefined,
  ): Promise<RecordedWorld & { level: Uint8Array }> {
    const world = await this.store.query('recordedWorld', id);
    const isAdmin = caller.account?.admin;
    if (!world || (!isAdmin && world.kind === 'private' && invite !== world.invite)) throw unknownWorld(id);
    this.requirePermit(caller, { action: 'replay', game: world.game });
    if (isAdmin) return world;
    if (!this.isPublic(world.game))
      throw new LobbyError('permission-denied', `Only admins may watch replays of ${world.game}`);
    if (world.ended_at === null)
      throw new LobbyError('permission-denied', 'Only admins may watch the replay of a world that has not ended');
    return world;
  }

  async detail(caller: Caller, id: number, invite?: string): Promise<ReplayDetail> {
    const world = await this.permitted(caller, id, invite);
    return this.serial.run(() =>
      this.host.use(async (host, load) => {
        const { at: first } = await this.locate(host, id, -Infinity);
        const records = await this.stretch(id, (await this.locate(host, id, Infinity)).at);
        const { schema } = await load(records[0].bundle);
        const { to, options, level } = await host.ask('outline', { stored: { level: world.level, records } });
        return { ...infoOf(world), from: first.time, to, schema, options, level: JSON.parse(level) };
      }),
    );
  }

  /** A `ReplayWindow`, as JSON. */
  async window(
    caller: Caller,
    id: number,
    { invite, ...wanted }: { invite?: string; from: number; span: number; step: number },
  ): Promise<string> {
    const { level } = await this.permitted(caller, id, invite);
    return this.serial.run(() =>
      this.host.use(async (host, load) => {
        const { at, after } = await this.locate(host, id, wanted.from);
        const records = await this.stretch(id, at);
        await load(records[0].bundle);
        const stretch = `${id} ${at.seq} ${records.length}`;
        return host.ask('window', { ...wanted, stretch, stored: { level, records }, until: after?.time });
      }),
    );
  }

  private async stretch(id: number, { seq }: Snapshot): Promise<StoredRecord[]> {
    const records = await this.store.query('stretch', id, seq, MAX_STRETCH);
    if (records.length) return records;
    throw nothingKept(id);
  }

  /** The last snapshot that is not after `time`, or else the first, and the one after it. Damaged ones are passed over. */
  private async locate(host: PooledHost, id: number, time: number): Promise<{ at: Snapshot; after?: Snapshot }> {
    let seqs = await this.store.query('snapshotsOf', id);
    let at: Snapshot | undefined;
    let after: Snapshot | undefined;
    while (seqs.length) {
      const middle = seqs.length >> 1;
      const snapshot = await this.snapshot(host, id, seqs[middle]);
      if (!snapshot) seqs = seqs.toSpliced(middle, 1);
      else if (snapshot.time <= time) [at, seqs] = [snapshot, seqs.slice(middle + 1)];
      else [after, seqs] = [snapshot, seqs.slice(0, middle)];
    }
    if (at) return { at, after };
    if (after) return this.locate(host, id, after.time);
    throw nothingKept(id);
  }

  private async snapshot(host: PooledHost, id: number, seq: number): Promise<Snapshot | undefined> {
    const key = `${id} ${seq}`;
    let time = this.times.get(key);
    if (time === undefined) {
      const [record] = await this.store.query('stretch', id, seq, 1);
      if (!record) return undefined;
      time = await host.ask('timeOf', { record });
      if (this.times.size >= MAX_KNOWN_TIMES) this.times.clear();
      this.times.set(key, time);
    }
    return { seq, time };
  }
}
