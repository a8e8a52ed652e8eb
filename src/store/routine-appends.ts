import type { Append } from './journal/queries.js';
import { hasResults } from './journal/results.js';
import type { Query } from './queries/queries.js';
import type { Backend } from './query-queue.js';

/** With the 110 ms for which a host keeps steps, this leaves the commit over 100 of the 250 ms that a crash may lose. */
export const HOLD_MS = 35;

/** A host takes a world's regular checkpoint right after it has written the routine steps that lead to it. */
function canWait(append: Append, i: number, all: readonly Append[]): boolean {
  if (append.isRoutine) return true;
  const before = all[i - 1];
  return append.record.kind === 'checkpoint' && before?.world === append.world && !hasResults(append);
}

const isRoutine = ({ name, args }: Query): boolean => name === 'append' && (args[0] as Append[]).every(canWait);

/**
 * Holds back the records that nothing waits for, so that several phases of the hosts share a commit. A commit costs much
 * the same CPU and disk whether it has ten records or a hundred. Any other query takes them along, in their order.
 */
export function holdingRoutineAppends(backend: Backend): Backend {
  const held: Query[] = [];
  let timer: NodeJS.Timeout | undefined;
  const release = (): void => {
    clearTimeout(timer);
    timer = undefined;
    backend.ask(held.splice(0));
  };
  return {
    warning: backend.warning,
    ask(queries) {
      for (const query of queries) held.push(query);
      if (queries.every(isRoutine)) timer ??= setTimeout(release, HOLD_MS);
      else release();
    },
    close() {
      release();
      return backend.close();
    },
  };
}
