import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../test/support/in-memory/manual-clock.js';
import { foldWholeLog, keepPruning, PRUNE_EVERY_MS } from './retention.js';

test('a chore that keeps failing is logged once, and again when it works', async () => {
  const clock = new ManualClock();
  const log = { info: vi.fn(), warn: vi.fn() };
  let isBroken = true;
  async function query(name: string) {
    if (isBroken && name === 'foldLog') throw new Error('lock timeout');
    return { more: false };
  }
  keepPruning({ query }, {}, clock, log);
  await clock.run(3 * PRUNE_EVERY_MS);
  expect(log.warn.mock.calls).toEqual([]);
  await clock.run(30 * PRUNE_EVERY_MS);
  isBroken = false;
  await clock.run(3 * PRUNE_EVERY_MS);
  expect(log.warn.mock.calls).toEqual([["Folding the journal's log keeps failing, and is tried again: lock timeout"]]);
  expect(log.info.mock.calls).toEqual([["Folding the journal's log works again"]]);
});

test('the log is folded to its end before a recovery, which goes ahead even if that fails', async () => {
  const query = vi.fn().mockResolvedValueOnce({ more: true }).mockResolvedValueOnce({ more: true });
  await foldWholeLog({ query: query.mockRejectedValue(new Error('disk full')) });
  expect(query).toHaveBeenCalledTimes(3);
});
