import { type Clock, waitAtMost } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { DormantRow } from '../../store/queries/sleepers.js';
import type { Store } from '../../store/store.js';
import type {
  Ban,
  Inspection,
  Listed,
  NodeReport,
  Paging,
  SessionReport,
  WorldSummary,
} from '../../wire/messages/admin.js';
import { plainChat } from '../chat.js';
import { LobbyError } from '../errors.js';
import type { Lobby } from '../lobby.js';
import type { AccountSessions } from '../sessions/account-sessions.js';
import type { Session } from '../sessions/session.js';
import { describeDormant } from '../worlds/describe.js';
import type { WorldEntry, Worlds } from '../worlds/worlds.js';
import { type Actor, accountText, audit } from './audit-log.js';
import { type FailureCommands, MAX_WORDS } from './failure-commands.js';
import { pageOfBans, pageOfSessions, pageOfWorlds } from './search.js';
import type { UserCommands } from './user-commands.js';

const BACKLOGS_MS = 500;

export interface AdminCommandsDeps {
  readonly clock: Clock;
  readonly lobby: Lobby;
  readonly worlds: Worlds;
  readonly sessions: Iterable<Session>;
  readonly accountSessions: AccountSessions;
  readonly users: UserCommands;
  readonly failures: FailureCommands;
  readonly log: Log;
  readonly store: Store;
  /** This process. */
  readonly self: Pick<NodeReport, 'node' | 'role'>;
  stats(): NodeReport['vitals'];
  /** The report of every node, this one included. */
  nodes(sessions: Paging): Promise<NodeReport[]>;
  /** Answers with what was done, in words. */
  reload(): Promise<string>;
}

/** What an admin sees of a running server, and does to it. */
export class AdminCommands {
  readonly users: UserCommands;
  readonly failures: FailureCommands;
  /** The page asks again and again, so the log hears only of each admin's first look at a world. */
  private readonly inspectors = new WeakMap<WorldEntry['config'], Set<string>>();

  constructor(private readonly deps: AdminCommandsDeps) {
    this.users = deps.users;
    this.failures = deps.failures;
  }

  /** What this process says of itself, with one page of its sessions, oldest first. */
  report(paging: Paging): NodeReport {
    const { sessions, self } = this.deps;
    const { total, items } = pageOfSessions([...sessions], paging, (session) => ({
      ...this.sessionReport(session),
      node: self.node,
    }));
    return {
      ...self,
      vitals: this.deps.stats(),
      sessions: { total, items: items.map((session) => this.sessionReport(session)) },
    };
  }

  private sessionReport({ id, name, from, account, party, seat, client }: Session): SessionReport {
    return {
      id: `${this.deps.self.node}:${id}`,
      name,
      address: from?.ip,
      account,
      party,
      ...client.report?.(),
      ...(seat && { game: seat.seating.facts.schema.id, world: seat.seating.world?.id, spectating: !seat.player }),
    };
  }

  nodes(sessions: Paging): Promise<NodeReport[]> {
    return this.deps.nodes(sessions);
  }

  /** Private worlds too. */
  async worlds(paging: Paging, onlyPaused = false): Promise<Listed<WorldSummary>> {
    const all = this.deps.worlds.all();
    const { total, items } = await pageOfWorlds(
      onlyPaused ? all.filter(({ isPaused }) => isPaused) : all,
      paging,
      (entry) => {
        const { config, isLasting, node = this.deps.self.node } = entry;
        return {
          ...entry.describe(),
          kind: config.kind,
          owner: config.owner,
          node,
          ...(isLasting && { lasting: true }),
        };
      },
    );
    return { total, items: await this.withMail(items) };
  }

  /** The lasting worlds that a fault has set aside, and then those that sleep. It wakes none. */
  async sleepingWorlds({ search, offset, limit }: Paging): Promise<Listed<WorldSummary>> {
    const words = search.normalize('NFC').split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
    const { total, items } = await this.deps.store.query('dormantWorlds', { words, offset, limit });
    const summaryOf = (row: DormantRow): WorldSummary => ({
      ...describeDormant(row),
      kind: row.kind,
      owner: row.owner_id ?? undefined,
      wakeAt: row.wake_at ?? undefined,
      ...(row.lasting && { lasting: true }),
    });
    return { total, items: await this.withMail(items.map(summaryOf)) };
  }

  /** The list is of use while the store is down, too. */
  private async withMail(worlds: readonly WorldSummary[]): Promise<WorldSummary[]> {
    const counted = this.deps.store
      .query(
        'backlogs',
        worlds.map(({ id }) => id),
      )
      .catch(() => undefined);
    const backlogs = (await waitAtMost(this.deps.clock, BACKLOGS_MS, counted)) as Map<number, number> | undefined;
    return worlds.map((world) => ({ ...world, mail: backlogs?.get(world.id) || undefined }));
  }

  private world(id: number): Promise<WorldEntry> {
    return this.deps.lobby.find(id, () => true);
  }

  /** Each table's rows start at `offset`. */
  async inspect(by: Actor, id: number, offset: number): Promise<Inspection> {
    const entry = await this.world(id);
    const state = JSON.parse(await entry.ask('inspect', { offset }));
    const { config } = this.deps.worlds.all([id]).at(0) ?? entry;
    const known = this.inspectors.get(config) ?? new Set();
    if (!known.has(by.name)) audit(this.deps.log, by, `inspected world ${id}`);
    this.inspectors.set(config, known.add(by.name));
    return state;
  }

  async bans(paging: Paging): Promise<Listed<Ban>> {
    return pageOfBans(await this.users.bans(), paging);
  }

  async kick(by: Actor, id: string, given: string | undefined): Promise<void> {
    const reason = given?.trim() ? plainChat(given, 'The reason') : '';
    const reports = await this.nodes({ search: id, offset: 0, limit: 10 });
    const session = reports.flatMap(({ sessions }) => sessions.items).find((listed) => listed.id === id);
    if (!session) throw new LobbyError('not-found', 'That session has ended');
    this.deps.accountSessions.tell({ type: 'kicked', session: id.slice(id.lastIndexOf(':') + 1), reason });
    const who = session.account ? `${accountText(session.account)} on ${session.name}` : session.name;
    audit(this.deps.log, by, `kicked ${who}${reason && `: ${reason}`}`);
  }

  async announce(by: Actor, given: string, world?: number): Promise<void> {
    const text = plainChat(given, 'The announcement');
    if (world !== undefined) await this.world(world);
    this.deps.accountSessions.tell({ type: 'announced', text, world });
    audit(this.deps.log, by, `announced${world === undefined ? '' : ` in world ${world}`}: ${text}`);
  }

  reload(by: Actor): Promise<string> {
    audit(this.deps.log, by, 'asked for a reload');
    return this.deps.reload();
  }
}
