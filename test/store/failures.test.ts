import { describe, expect, test } from 'vitest';
import { MAX_FAILURES_PER_WORLD } from '../../src/store/queries/failures.js';
import { DATABASES, databasesForFile, storeAt } from '../support/services/databases.js';
import { addWorld, pruneAll } from './writes.js';

const { emptyLocation } = databasesForFile();
const CRASHED = { cause: 'error', reason: 'Oops' };

const failure = (key: string, more = {}) => ({
  ...{
    key,
    rule: 'on.buy',
    outcome: 'undone',
    message: 'Oops',
    stack: 'at rules.ts:1',
    count: 2,
    seq: null,
    steps: null,
  },
  ...more,
});

describe.for(DATABASES)('on %s', (kind) => {
  const open = async (context) => storeAt(await emptyLocation(context, kind));

  test('failures are counted by place, found by their words, bounded, and go with their world', async (context) => {
    const store = await open(context);
    const [one, two] = [await addWorld(store), await addWorld(store)];
    const found = (...words) => store.query('failures', { words, offset: 0, limit: 50 });
    await store.query('addFailures', one, [failure('a')]);
    await store.query('addFailures', one, [
      failure('a', { message: '100%\0 Wrong_', seq: 3, steps: new Uint8Array(1) }),
    ]);
    for (let i = 0; i < 2 * MAX_FAILURES_PER_WORLD; i++) await store.query('addFailures', two, [failure(`${i}`)]);

    const { items, total } = await found('WRONG_', '0%', `#${one}`);
    expect([total, items]).toMatchObject([1, [{ count: 4, message: '100%\ufffd Wrong_' }]]);
    expect(await store.query('failure', items[0].id)).toMatchObject({ world_id: one, seq: 3 });
    expect([(await found('o_ps')).total, (await found('oops')).total]).toEqual([0, MAX_FAILURES_PER_WORLD]);
    await store.query('endWorld', two, CRASHED);
    await pruneAll(store, Date.now() + 1000);
    expect((await found()).total).toBe(1);
  });

  test('a world that is revived is not pruned, and only one of two revivals counts', async (context) => {
    const store = await open(context);
    const world = await addWorld(store);
    await store.query('endWorld', world, CRASHED);
    const revivals = await Promise.all([1, 2].map((n) => store.query('reviveWorld', world, 'error', `{"n":${n}}`)));
    expect(revivals).toMatchObject([{ id: world, end_cause: null }, undefined]);
    await pruneAll(store, Date.now() + 1000);
    expect(await store.query('condition', world)).toBe('{"n":1}');
  });
});
