import { describe, expect, test } from 'vitest';
import { MAX_EARLIER_NAMES } from '../../src/store/journal/player-names.js';
import { ROWS_AT_ONCE } from '../../src/store/queries/bulk.js';
import { DATABASES, databasesForFile, storeAt } from '../support/services/databases.js';
import { addGuests, addWorld, board, KILLED, member, NO_RESULTS, pruneAll, record, seqsOf } from './writes.js';

const { emptyLocation } = databasesForFile();
const soon = () => Date.now() + 60_000;

describe.for(DATABASES)('on %s', (kind) => {
  const open = async (context) => storeAt(await emptyLocation(context, kind));

  test('accounts, tokens and mutes', async (context) => {
    const store = await open(context);
    const [guest, idle] = await addGuests(store, 2);
    const peach = await store.query('register', member('peach'), guest);
    expect(peach).toMatchObject({ id: guest, kind: 'member', role: 'player', seen_at: expect.any(Number) });
    expect(await store.query('register', member('peach'))).toBeUndefined();
    const names = ['peach', 'peach2'].map((name) => ({ name, name_key: name }));
    const external = await store.query('accountOfSubject', 'site 1', names);
    expect(external.name).toBe('peach2');
    expect(await store.query('accountOfSubject', 'site 1', names)).toEqual(external);
    expect((await store.query('setRole', 'peach', 'admin')).role).toBe('admin');

    for (const [hash, lastsMs] of [['kept'], ['other'], ['old', -1]])
      await store.query('addToken', guest, hash, lastsMs);
    const holders = (...hashes) => Promise.all(hashes.map(async (h) => (await store.query('accountByToken', h))?.id));
    expect(await holders('kept', 'other', 'old')).toEqual([guest, guest, undefined]);
    await store.query('deleteExpiredTokens');
    await store.query('setPassword', guest, 'y', 'kept');
    expect(await holders('kept', 'other')).toEqual([guest, undefined]);
    expect(await store.query('tokensAmong', ['kept', 'other', 'old'])).toEqual(['kept']);

    const outcomes = [idle, idle, external.id, 2 ** 40].map((other) => store.query('mute', guest, other, 1));
    expect(await Promise.all(outcomes)).toEqual(['muted', 'muted', 'too-many', 'unknown']);
    await store.query('markSeen', [idle]);
    expect(await store.query('guestsUnseenSince', soon(), 10)).toEqual([idle]);
    await store.query('deleteUnseenGuests', [guest, idle], soon());
    expect(await store.query('mutedBy', guest)).toEqual([]);
    expect(await holders('kept')).toEqual([guest]);
  });

  test('any text and bytes come back as they went in, and differ if they differed', async (context) => {
    const store = await open(context);
    const texts = ['a', 'A', 'a ', 'a\0', 'a\x01', 'a\x01\x01', 'a\x01\x02\0\x01', "'\\x00 $1 ?", 'İß😀', ''];
    for (const text of texts) await store.query('register', member(text));
    for (const text of texts) expect((await store.query('accountByName', text)).name).toBe(text);
    const level = Uint8Array.from({ length: 300 }, (_, i) => i).subarray(20);
    const world = await addWorld(store, { level });
    await store.query('endWorld', world, { cause: 'error', reason: texts.join() });
    const row = await store.query('recordedWorld', world);
    expect([row.end_reason, [...row.level], typeof row.ended_at]).toEqual([texts.join(), [...level], 'number']);
  });

  test('an id that is far too large finds nothing', async (context) => {
    const store = await open(context);
    for (const name of ['world', 'recordedWorld', 'accountById'])
      expect(await store.query(name, Number.MAX_SAFE_INTEGER)).toBeUndefined();
  });

  test('no id is given out again, even after a restart', async (context) => {
    const location = await emptyLocation(context, kind);
    const first = await storeAt(location);
    const [[account], world] = [await addGuests(first, 1), await addWorld(first)];
    await first.query('deleteAccounts', [account]);
    await first.query('endWorld', world, KILLED);
    await pruneAll(first, soon());
    expect(await first.query('worlds')).toEqual([]);
    await first.close();
    const second = await storeAt(location);
    expect([await addGuests(second, 1), await addWorld(second)]).toEqual([[account + 1], world + 1]);
  });

  test('a write that fails takes no other of its group with it', async (context) => {
    const store = await open(context);
    const group = [store.query('addGuest', 'a'), store.query('addToken', 999, 'hash'), store.query('addGuest', 'b')];
    expect((await Promise.allSettled(group)).map(({ status }) => status)).toEqual([
      'fulfilled',
      'rejected',
      'fulfilled',
    ]);
    expect(await store.query('guestsUnseenSince', soon(), 10)).toHaveLength(2);
  });

  test('a read sees the writes that were asked before it', async (context) => {
    const store = await open(context);
    const world = await addWorld(store);
    for (let seq = 1; seq <= 20; seq++) {
      void store.query('append', [record(world, seq, seq === 1 ? 'snapshot' : 'steps')]);
      expect((await store.query('tail', world)).nextSeq).toBe(seq + 1);
    }
  });

  test('after a failed record, a world goes on only from a snapshot', async (context) => {
    const store = await open(context);
    const [world, other] = [await addWorld(store), await addWorld(store)];
    await store.query('append', [record(world, 1, 'snapshot')]);
    await expect(store.query('append', [record(world, 1)])).rejects.toThrow(/unique/i);
    const later = [record(world, 3), record(other, 1), record(world, 4, 'snapshot'), record(world, 5)];
    expect(await store.query('append', later)).toEqual([false, true, true, true]);
    expect(await seqsOf(store, world)).toEqual([1, 4, 5]);
    expect(await store.query('snapshotsOf', world)).toEqual([1, 4]);
    expect((await store.query('stretch', world, 4, 10)).map(({ data }) => [...data])).toEqual([[4], [5]]);
    expect(await store.query('recordedWorlds', { limit: 5, games: ['g'], openOnly: false })).toMatchObject([
      { id: world },
    ]);
  });

  test('saves are taken back with their play, unless another world has built on them', async (context) => {
    const store = await open(context);
    const [a, b, c] = await addGuests(store, 3);
    const [world, other] = [await addWorld(store), await addWorld(store)];
    const saving = (value, ...accounts) => ({
      saves: accounts.map((account) => ({ account, data: Uint8Array.of(value) })),
    });
    await store.query('append', [
      record(world, 1, 'snapshot', saving(1, a)),
      record(world, 2, 'steps', saving(2, a, b, c)),
      record(world, 3, 'steps', saving(3, a)),
      record(other, 1, 'snapshot', saving(9, c)),
    ]);
    const saved = () => Promise.all([a, b, c].map(async (account) => (await store.query('saved', 'g', account))?.[0]));
    expect(await saved()).toEqual([3, 2, 9]);
    await store.query('append', [record(world, 4, 'snapshot', { rewoundTo: 1 })]);
    expect(await saved()).toEqual([1, undefined, 9]);
  });

  test('results that are sent again count once', async (context) => {
    const store = await open(context);
    const [a, b] = await addGuests(store, 2);
    const world = await addWorld(store);
    const scores = [{ account: a, points: 5 }];
    const results = { ...NO_RESULTS, scores, rankings: [[[a], [b]]] };
    await store.query('append', [record(world, 1, 'snapshot', { scores }), record(world, 2, 'steps', results)]);
    await store.query('append', [record(world, 3, 'snapshot', { ...results, resentFrom: 2 })]);
    expect([await board(store), (await board(store, 'rating'))[0]]).toEqual([[[a, 10, 2]], [a, 1016, 1]]);
    const late = { world, game: 'g', ending: KILLED, ...NO_RESULTS, scores };
    for (let i = 0; i < 2; i++) await store.query('endLate', late);
    expect(await board(store)).toEqual([[a, 15, 3]]);
  });

  test('code is kept while it is in use or a journal names it', async (context) => {
    const store = await open(context);
    for (const hash of ['a', 'b', 'c', 'c']) await store.query('saveBundle', hash, `code\0${hash}`);
    await store.query('append', [record(await addWorld(store), 1, 'snapshot')]);
    expect((await store.query('dropUnusedBundles', ['b'])).sort()).toEqual(['a', 'b']);
    expect(await store.query('dropUnusedBundles', [])).toEqual(['a']);
    expect(await store.query('bundle', 'a')).toBe('code\0a');
  });

  test('play is kept for its retention, and the last two snapshots for good', async (context) => {
    const store = await open(context);
    const world = await addWorld(store);
    const kinds = ['snapshot', 'steps', 'checkpoint', 'steps', 'checkpoint', 'steps'];
    await store.query(
      'append',
      kinds.map((kind, i) => record(world, i + 1, kind, { epoch: i })),
    );
    expect((await store.query('world', world)).epoch).toBe(4);
    await pruneAll(store, Date.now() - 3_600_000);
    expect(await seqsOf(store, world)).toHaveLength(6);
    await pruneAll(store, soon());
    expect(await seqsOf(store, world)).toEqual([3, 4, 5, 6]);
  });

  test("players' names outlast their accounts, and go with their world", async (context) => {
    const store = await open(context);
    const [[a, b], world] = [await addGuests(store, 2), await addWorld(store)];
    const pat = { account: b, name: 'Pat' };
    await store.query('append', [
      record(world, 1, 'snapshot', { names: [pat, pat] }),
      record(world, 2, 'steps', { names: [{ account: a, name: 'Sam' }] }),
    ]);
    await store.query('listPlayerNames', world, [{ ...pat, seq: 3 }]);
    await store.query('deleteUnseenGuests', [b], soon());
    expect(await store.query('playerNames', world)).toMatchObject([
      { ...pat, kind: null },
      { name: 'Sam', kind: 'guest' },
    ]);
    await store.query('endWorld', world, KILLED);
    const listed = (minMs) => store.query('recordedWorlds', { limit: 5, minMs, openOnly: true });
    expect([(await listed(0)).length, await listed(600_000)]).toEqual([1, []]);
    await pruneAll(store, soon());
    await store.query('listPlayerNames', world, [{ ...pat, seq: 3 }]);
    expect(await store.query('playerNames', world)).toEqual([]);
  });

  test('a world that lasts keeps only so many names from before its journal', async (context) => {
    const store = await open(context);
    const world = await addWorld(store);
    const named = (seq: number, length: number) =>
      record(world, seq, 'checkpoint', {
        names: Array.from({ length }, (_, i) => ({ account: i + 1, name: `${seq}` })),
      });
    await store.query('append', [named(1, 1), named(2, MAX_EARLIER_NAMES), named(3, 1), named(4, 1)]);
    await pruneAll(store, soon());
    const names = await store.query('playerNames', world);
    expect([names.length, names[0].name]).toEqual([MAX_EARLIER_NAMES + 2, '2']);
  });

  test('long deletions go in steps, and finish', async (context) => {
    const store = await open(context);
    const [[a, b], world] = [await addGuests(store, 2), await addWorld(store)];
    const rankings = Array.from({ length: ROWS_AT_ONCE }, () => [[a], [b]]);
    await store.query('append', [record(world, 1, 'snapshot', { rankings })]);
    await store.query('endWorld', world, KILLED);
    expect([await store.query('prune', soon(), 2 ** 30), await seqsOf(store, world)]).toEqual([{ more: true }, [1]]);
    await pruneAll(store, soon());
    expect(await store.query('world', world)).toBeUndefined();
    for (const left of [[b], []]) {
      await store.query('deleteUnseenGuests', [a, b], soon());
      expect(await store.query('guestsUnseenSince', soon(), 10)).toEqual(left);
    }
  });

  test('above the size limit the oldest play goes, and no more than must', async (context) => {
    const store = await open(context);
    const world = await addWorld(store);
    for (let seq = 1; seq <= 60; seq++)
      await store.query('append', [record(world, seq, 'checkpoint', { data: new Uint8Array(50_000) })]);
    for (let round = 0; round < 2; round++) await pruneAll(store, 0, 2 ** 20);
    const kept = await seqsOf(store, world);
    expect(kept.at(-1)).toBe(60);
    expect(kept.length).toBeGreaterThanOrEqual(17);
    expect(kept.length).toBeLessThanOrEqual(20);
  });
});
