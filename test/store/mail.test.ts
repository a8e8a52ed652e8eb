import { describe, expect, test } from 'vitest';
import { DATABASES, databasesForFile, storeAt } from '../support/services/databases.js';
import { addGuests, addWorld, inSteps, KILLED, pruneAll, record } from './writes.js';

const { emptyLocation } = databasesForFile();
const soon = () => Date.now() + 60_000;
const CRASHED = { cause: 'error', reason: 'Oops' };

const changes = (some) => ({ changes: { posted: [], taken: [], seats: [], hasAllSeats: false, ...some } });
const letter = (to, n: number, more = {}) => ({
  kind: 'mail',
  to: { game: 'g', ...to },
  data: Uint8Array.of(n),
  ...more,
});

describe.for(DATABASES)('on %s', (kind) => {
  async function open(context) {
    const store = await storeAt(await emptyLocation(context, kind));
    const append = (...one: Parameters<typeof record>) => store.query('append', [record(...one)]);
    const [a, b] = [await addWorld(store, { invite: 'a' }), await addWorld(store, { invite: 'b' })];
    for (const world of [a, b]) await append(world, 1, 'snapshot');
    const waiting = async (world: number) =>
      (await store.query('letters', [world], 100))[0].map(({ data, reason }) =>
        reason === null ? data[0] : [data[0], reason],
      );
    const take = async (world: number, seq: number) => {
      const taken = (await store.query('letters', [world], 100))[0].map(({ id }) => ({ letter: id }));
      await append(world, seq, 'steps', changes({ taken }));
    };
    return { store, append, a, b, waiting, take };
  }

  test('a letter that is sent again, after a commit that only seemed to fail, is posted once', async (context) => {
    const { append, a, b, waiting, take } = await open(context);
    await append(a, 2, 'steps', changes({ posted: [letter({ id: b }, 1)] }));
    await take(b, 2);
    const resent = [
      letter({ id: b }, 1, { failedWith: 2 }),
      letter({ id: b }, 2, { failedWith: 3 }),
      letter({ id: b }, 3),
    ];
    await append(a, 4, 'snapshot', changes({ posted: resent }));
    expect(await waiting(b)).toEqual([2, 3]);
  });

  test('one commit finds worlds by every kind of address, and one read gives each world its oldest letters', async (context) => {
    const { store, append, a, b } = await open(context);
    const old = await store.query('makeWorld', { game: 'g', key: 'old' }, {});
    const addresses = [{ key: 'new' }, { id: b }, { key: 'old' }, { invite: 'b' }, { key: 'new' }, { id: b }];
    const posted = [...addresses.map((to, n) => letter(to, n)), letter({ id: b }, 6, { kind: 'request' })];
    await append(a, 2, 'steps', changes({ posted }));
    const worlds = [b, a, await store.query('makeWorld', { game: 'g', key: 'new' }, {}), old, b];
    const read = async (...how) =>
      (await store.query('letters', worlds, ...how)).map((some) => some.map(({ data }) => data[0]));
    expect(await read(2)).toEqual([[1, 3], [], [0, 4], [2], [1, 3]]);
    expect(await read(2, true)).toEqual([[6], [], [], [], [6]]);
    expect([...(await store.query('backlogs', [a, b]))]).toEqual([
      [a, 0],
      [b, 4],
    ]);
  });

  test('play that is undone gets its letters again, ahead of later ones, and withdraws those that it posted', async (context) => {
    const { store, append, a, b, waiting, take } = await open(context);
    await append(a, 2, 'steps', changes({ posted: [letter({ id: b }, 1)] }));
    await take(b, 2);
    await append(a, 3, 'steps', changes({ posted: [letter({ id: b }, 2)] }));
    await take(b, 3);
    await append(a, 4, 'steps', changes({ posted: [letter({ id: b }, 3)] }));
    await append(a, 5, 'steps', changes({ posted: [letter({ id: b }, 4)] }));
    await inSteps(store, 'pruneMail', 0);
    await append(b, 4, 'snapshot', { rewoundTo: 2 });
    expect(await waiting(b)).toEqual([2, 3, 4]);
    await append(a, 6, 'snapshot', { rewoundTo: 4 });
    expect(await waiting(b)).toEqual([2, 3]);

    await inSteps(store, 'pruneMail', 0);
    await append(b, 5, 'snapshot', { rewoundTo: 1 });
    expect(await waiting(b)).toEqual([2, 3]);
  });

  test("a killed world's mail goes back only after its last record, which may have taken some", async (context) => {
    const { store, append, a, b, waiting } = await open(context);
    await append(a, 2, 'steps', changes({ posted: [letter({ id: b }, 1), letter({ id: b }, 2)] }));
    const [[first]] = await store.query('letters', [b], 1);
    await store.query('endWorld', b, KILLED);
    await store.query('returnLateMail', Date.now() - 60_000);
    await append(b, 2, 'steps', changes({ taken: [{ letter: first.id }] }));
    expect(await waiting(a)).toEqual([]);
    await store.query('returnLateMail', soon());
    await append(
      a,
      3,
      'steps',
      changes({ posted: [letter({ id: b }, 3), letter({ id: 99 }, 4), letter({ id: a, game: 'h' }, 5)] }),
    );
    expect(await waiting(a)).toEqual([
      [2, 'The world has ended: Killed'],
      [3, 'The world has ended'],
      [4, 'The world has ended'],
      [5, `World ${a} is no world of h`],
    ]);
  });

  test('a lasting world that a fault ends keeps its key, its mail and its seats, until it is killed', async (context) => {
    const { store, append, a, waiting } = await open(context);
    const [guest] = await addGuests(store, 1);
    const key = { game: 'g', key: 'bank' };
    const bank = await store.query('makeWorld', key, {});
    await append(bank, 1, 'snapshot', changes({ seats: [[guest, 'Your move']] }));
    await store.query('setLasting', { world: bank }, true);
    await append(bank, 2, 'steps', { ending: CRASHED });
    await append(a, 2, 'steps', changes({ posted: [letter(key, 1), letter(key, 2, { kind: 'request' })] }));
    await store.query('returnLateMail', soon());
    await pruneAll(store, soon());
    await store.query('deleteUnseenGuests', [guest], soon());
    expect(await store.query('makeWorld', key, {})).toBe(bank);
    expect([await waiting(bank), await waiting(a)]).toEqual([[1], [[2, 'The world has been stopped by a fault']]]);
    expect(await store.query('keptSeats', guest)).toMatchObject([{ world: bank, key: 'bank', note: 'Your move' }]);
    expect(await store.query('guestsUnseenSince', soon(), 10)).toEqual([]);

    expect(await store.query('endDormant', bank, 'Enough')).toBe(true);
    expect((await waiting(a)).at(-1)).toEqual([1, 'The world has ended: Enough']);
    expect(await store.query('guestsUnseenSince', soon(), 10)).toEqual([guest]);
    expect(await store.query('makeWorld', key, {})).toBeGreaterThan(bank);
  });

  test('a world that does not last lets its key go at a fault, and comes back without it', async (context) => {
    const { store, append } = await open(context);
    const key = { game: 'g', key: 'class' };
    const first = await store.query('makeWorld', key, {});
    await append(first, 1, 'snapshot', { ending: CRASHED });
    const second = await store.query('makeWorld', key, {});
    expect(await store.query('reviveWorld', first, 'error', '{}')).toMatchObject({ id: first, key: null });
    expect(await store.query('makeWorld', key, {})).toBe(second);
  });

  test('players who are sent back are looked for where they came from', async (context) => {
    const { store, append, a, b, take } = await open(context);
    const [account] = await addGuests(store, 1);
    await append(a, 2, 'steps', changes({ posted: [letter({ id: b }, 1, { kind: 'arrival', accounts: [account] })] }));
    const { world, letter: id } = await store.query('lastTransfer', account, 'a');
    expect(world).toBe(b);
    await append(b, 2, 'steps', changes({ taken: [{ letter: id, refusal: 'Full' }] }));
    expect(await store.query('lastTransfer', account)).toEqual({ world: a, number: id + 1, letter: id + 1 });
    await take(a, 3);
    expect(await store.query('lastTransfer', account, 'a')).toEqual({ world: a, number: id + 1, letter: null });
  });

  test('each snapshot keeps its level, and a sleeping world is neither started nor pruned', async (context) => {
    const { store, append, a, b } = await open(context);
    await append(a, 2, 'snapshot', changes({ level: Uint8Array.of(2) }));
    await append(a, 3, 'checkpoint');
    await append(a, 4, 'snapshot', changes({ level: Uint8Array.of(4) }));
    const levels = async () => {
      const { level, records } = await store.query('history', a);
      return [level[0], ...records.flatMap((each) => each.level?.[0] ?? [])];
    };
    expect(await levels()).toEqual([1, 2, 4]);
    await store.query('sleepWorld', { world: a }, { wakeAt: 5, summary: '{}', isVacant: false });
    await pruneAll(store, soon(), 0);
    expect(await levels()).toEqual([2, 4]);
    expect([...(await store.query('tail', a)).level]).toEqual([4]);
    expect((await store.query('awakeWorlds')).map(({ id }) => id)).toEqual([b]);
    expect([await store.query('alarms', 4, 9), await store.query('alarms', 5, 9)]).toEqual([
      [],
      [{ id: a, wake_at: 5 }],
    ]);
  });
});
