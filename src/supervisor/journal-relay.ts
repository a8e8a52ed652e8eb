import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Append } from '../store/journal/queries.js';
import type { Store } from '../store/store.js';
import type { JournalWrite } from '../world/journal/records.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import type { PooledHost } from './hosts/host-pool.js';
import { resultsOf } from './stored-effects.js';

function appendOf(world: LocalWorldHandle, write: JournalWrite): Append {
  const { epoch, record, effects, names, ending, rewoundTo, isRoutine } = write;
  const { scores, rankings, saves, resentFrom } = resultsOf(effects);
  return {
    world: world.id as number,
    fence: world.fence,
    game: world.facts.schema.id,
    epoch,
    record,
    names,
    scores,
    rankings,
    saves,
    resentFrom,
    ending: ending && { cause: ending.cause, reason: ending.reason },
    rewoundTo,
    isRoutine,
  };
}

/** Stores a batch of a host's journal records, and tells the host what became of each. */
export async function relayJournal(
  host: PooledHost,
  batch: readonly JournalWrite[],
  store: Store,
  log: Log,
): Promise<void> {
  const writes = batch.flatMap((write) => {
    const world = host.worlds.get(write.world);
    return world ? [{ write, world }] : [];
  });
  for (const { write, world } of writes) world.journalledBatch = write.batch;
  let failure = 'an earlier record is missing, or another node has the world';
  const taken = await store
    .query(
      'append',
      writes.map(({ world, write }) => appendOf(world, write)),
    )
    .catch((error): boolean[] => {
      failure = messageOf(error);
      return [];
    });
  const answers = writes.map(({ world }, i) => {
    const ok = taken[i] === true;
    if (ok && !world.durable) log.info(`${world.name} is durable again`);
    if (!ok && world.durable && !world.isGivenUp) {
      const effect = world.facts.schema.tickMs ? 'plays on, but is no longer durable' : 'is paused';
      log.error(`${world.name} ${effect}: its journal cannot be written (${failure})`);
    }
    if (world.durable !== ok) {
      world.durable = ok;
      world.emit('listed');
    }
    return { world: world.key, ok };
  });
  if (writes.every(({ write }, i) => write.isRoutine && answers[i].ok)) host.sendLater({ type: 'stored', answers });
  else host.send({ type: 'stored', answers });
}
