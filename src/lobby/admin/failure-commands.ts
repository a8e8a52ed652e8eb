import type { Log } from '../../base/log.js';
import type { FailureRow } from '../../store/queries/failures.js';
import type { Store } from '../../store/store.js';
import type { Condition } from '../../supervisor/handles/local-world-handle.js';
import type { FailureReport, Listed, Paging } from '../../wire/messages/admin.js';
import { isFault } from '../../world/journal/records.js';
import { LobbyError } from '../errors.js';
import type { Worlds } from '../worlds/worlds.js';
import { type Actor, audit } from './audit-log.js';

export const MAX_WORDS = 8;

export interface FailureCommandsDeps {
  readonly worlds: Worlds;
  readonly store: Store;
  readonly log: Log;
  /** The bytes of a replay file that ends in a failure, and the world's id, if that play is still kept. */
  replayOf(failure: number): Promise<{ world: number; file: Uint8Array } | undefined>;
}

function stateOf({ end_cause, condition }: FailureRow): FailureReport['state'] {
  if (end_cause !== null) return isFault(end_cause) ? 'crashed' : 'ended';
  return (JSON.parse(condition ?? '{}') as Condition).pause ? 'paused' : 'running';
}

function reportOf(row: FailureRow): FailureReport {
  const { id, world_id: world, game, rule, outcome, message, stack, count, first_at: first, last_at: last } = row;
  return { id, world, game, state: stateOf(row), rule, outcome, message, stack, count, first, last };
}

/** What an admin sees of games' failures, and does about them. */
export class FailureCommands {
  constructor(private readonly deps: FailureCommandsDeps) {}

  async list({ search, offset, limit }: Paging): Promise<Listed<FailureReport>> {
    const words = search.split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
    const { total, items } = await this.deps.store.query('failures', { words, offset, limit });
    return { total, items: items.map(reportOf) };
  }

  async replay(by: Actor, id: number): Promise<{ world: number; file: Uint8Array }> {
    const replay = await this.deps.replayOf(id);
    if (!replay) throw new LobbyError('not-found', 'The play that led to this failure is no longer kept');
    audit(this.deps.log, by, `downloaded a replay of world ${replay.world}`);
    return replay;
  }

  /** Resumes a paused world, or brings back one that a fault has ended. Answers with what was done, in words. */
  async resume(by: Actor, id: number): Promise<string> {
    const { worlds, log } = this.deps;
    const entry = await worlds.find(id);
    audit(log, by, `asked to resume world ${id}`);
    await (entry ? entry.resume() : worlds.bringBack(id));
    return `World ${id} is ${entry ? 'resumed' : 'brought back'}`;
  }

  /** Fails, when all have been tried, if any did not resume. */
  async resumeAll(by: Actor): Promise<string> {
    const ids = this.deps.worlds.all().flatMap((entry) => (entry.isPaused ? entry.describe().id : []));
    const outcomes = await Promise.allSettled(ids.map((id) => this.resume(by, id)));
    const idsOf = (wanted: string): string => ids.filter((_, i) => outcomes[i].status === wanted).join(', ');
    const resumed = idsOf('fulfilled') && `Worlds resumed: ${idsOf('fulfilled')}`;
    const first = outcomes.find((outcome) => outcome.status === 'rejected');
    if (!first) return resumed || 'No world is paused';
    const sentences = [resumed, `Worlds not resumed: ${idsOf('rejected')}`, (first.reason as Error).message];
    throw new LobbyError('cannot-resume', sentences.filter(Boolean).join('. '));
  }
}
