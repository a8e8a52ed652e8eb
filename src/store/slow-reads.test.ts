import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { StoreUnavailable } from './errors.js';
import { IDLE_MS, SlowReads } from './slow-reads.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function slowReads(caughtUp = async () => {}) {
  const events: string[] = [];
  const note = async (event: string) => void events.push(event);
  const open = async () => (await note('open')) ?? { query: note, close: () => note('close') };
  return { events, reads: new SlowReads(open, caughtUp) };
}

test('what a server reads to start, sign in and seat its players starts no thread', () => {
  const { reads } = slowReads();
  const names = [
    'awakeWorlds',
    'shortTail',
    'bans',
    'guestsUnseenSince',
    'bundle',
    'accountByToken',
    'mutedBy',
    'saved',
    'rating',
  ];
  expect(names.filter((name) => reads.takes(name))).toEqual([]);
  expect([reads.takes('bans'), reads.takes('ranks')]).toEqual([true, true]);
});

test('the thread lasts while reads keep coming, and starts again for a later one', async () => {
  const { events, reads } = slowReads();
  for (const wait of [IDLE_MS - 1, IDLE_MS, 0]) {
    await reads.run('ranks', []);
    await vi.advanceTimersByTimeAsync(wait);
  }
  await reads.close();
  expect(events).toEqual(['open', 'ranks', 'ranks', 'close', 'open', 'ranks', 'close']);
});

test('a read waits for earlier writes, and a close for the read', async () => {
  let commit = () => {};
  const { events, reads } = slowReads(() => new Promise((resolve) => (commit = resolve)));
  void reads.run('tail', []);
  const closed = reads.close();
  await vi.advanceTimersByTimeAsync(IDLE_MS);
  expect(events).toEqual(['open']);
  commit();
  await closed;
  expect(events).toEqual(['open', 'tail', 'close']);
});

test('a thread that cannot start counts as a store that is away, so that a recovery tries again', async () => {
  const open = vi.fn(async () => ({ query: async () => 'found', close: async () => {} }));
  const reads = new SlowReads(open.mockRejectedValueOnce(new Error('EMFILE')), async () => {});
  await expect(reads.run('tail', [])).rejects.toThrow(StoreUnavailable);
  expect(await reads.run('tail', [])).toBe('found');
});
