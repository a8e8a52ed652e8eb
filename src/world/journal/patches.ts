import { holdsObject } from './cbor.js';

interface Stored {
  readonly seq: number;
  readonly kind: string;
  readonly data: Uint8Array;
}

/**
 * A patch is a large world's snapshot that holds only what has changed since the snapshot or patch before it. The
 * store takes it for steps, since no recovery can start from it.
 */
export const isPatch = ({ kind, data }: Stored): boolean => kind === 'steps' && holdsObject(data);

/**
 * Parts a snapshot and the records after it into the newest state that is stored, which is the snapshot and its
 * patches, and the steps that follow that. A patch after a missing record builds on that record, and is left out.
 */
export function atNewestPatch<Item extends Stored>(records: readonly Item[]): { state: Item[]; steps: Item[] } {
  let end = 1;
  for (let i = 1; i < records.length; i++) {
    // The steps between patches may have been dropped before.
    if (records[i].seq !== records[i - 1].seq + 1 && !(i === end && isPatch(records[i]))) break;
    if (isPatch(records[i])) end = i + 1;
  }
  return {
    state: records.slice(0, end).filter((record, i) => !i || isPatch(record)),
    steps: records.slice(end).filter((record) => !isPatch(record)),
  };
}
