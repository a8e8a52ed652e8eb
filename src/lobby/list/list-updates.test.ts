import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { BYTES_PER_SECOND, ListUpdates, MAX_WAITING_LISTS } from './list-updates.js';
import { PublicList } from './public-list.js';
import { MAX_BACKLOG_BYTES } from './watchers.js';

/** Each world takes about 1 kB. */
function listOf(count: number) {
  const clock = new ManualClock();
  const players = new Map<number, number>();
  const list = new PublicList((id) => ({ id, game: 'a', players: players.get(id) ?? 0, phase: '.'.repeat(950) }));
  for (let id = 1; id <= count; id++) list.touch(id);
  const sends: { at: number; bytes: number }[] = [];
  function reader() {
    const self = {
      texts: [] as string[],
      unread: 0,
      backlog: () => self.unread,
      send(text: string) {
        self.texts.push(text);
        sends.push({ at: clock.now(), bytes: text.length });
      },
    };
    return self;
  }
  function join(id: number) {
    players.set(id, (players.get(id) ?? 0) + 1);
    list.touch(id);
  }
  return { clock, updates: new ListUpdates(clock, list), sends, reader, join };
}

const asker = (isGone = () => false) => ({ connection: {}, isGone });

test('watchers of the whole list are sent it one at a time, within the budget, and all get the newest', async () => {
  const { clock, updates, sends, reader, join } = listOf(500);
  const readers = Array.from({ length: 40 }, reader);
  for (const each of readers) updates.watchWhole(each);
  expect(sends.length).toBe(1);
  for (let second = 0; second < 20; second++) {
    join(1);
    await clock.run(1000);
  }
  const sent = sends.reduce((sum, { bytes }) => sum + bytes, 0);
  expect(sent).toBeLessThan(40 * sends[0].bytes + 21 * BYTES_PER_SECOND.whole);
  for (const { at } of sends) expect(sends.filter((other) => other.at === at).length).toBeLessThanOrEqual(2);
  expect(Math.min(...readers.map(({ texts }) => texts.length))).toBeGreaterThan(1);

  await clock.run(15_000);
  for (const { texts } of readers) expect(texts.at(-1)).toContain('"players":20');
  const { length } = sends;
  await clock.run(15_000);
  expect(sends.length).toBe(length);
});

test('a watcher with a backlog is passed over, and is brought up to date when it has read', async () => {
  const { clock, updates, reader, join } = listOf(3);
  const [whole, page] = [reader(), reader()];
  updates.watchWhole(whole);
  updates.watchPage(page, 1, {});
  whole.unread = page.unread = MAX_BACKLOG_BYTES + 1;
  for (const id of [1, 3]) {
    join(id);
    await clock.run(1000);
  }
  expect([whole.texts.length, page.texts.length]).toEqual([1, 1]);
  whole.unread = page.unread = 0;
  await clock.run(1000);
  expect(JSON.parse(whole.texts[1]).worlds.map(({ players }) => players)).toEqual([1, 0, 1]);
  expect(JSON.parse(page.texts[1])).toMatchObject({ ids: [1, 2, 3], changed: [{ id: 1 }, { id: 3 }], players: 2 });
});

test('a long list is not followed by another before a backlog that is a second old could show it', async () => {
  const { clock, updates, sends, reader, join } = listOf(100);
  updates.watchWhole(reader());
  join(1);
  await clock.run(3000);
  expect(sends.map(({ at }) => at - sends[0].at)).toEqual([0, 2000]);
});

test('a page is sent while whole lists wait, and not again for a change that it does not show', async () => {
  const { clock, updates, reader, join } = listOf(1000);
  const lists = Array.from({ length: 20 }, () => updates.json(asker()));
  const page = reader();
  const stop = updates.watchPage(page, 1, { game: 'b' });
  expect(page.texts.length).toBe(1);
  join(500);
  await clock.run(5000);
  stop();
  expect([page.texts.length, JSON.parse(await lists[19])[499].players]).toEqual([1, 1]);
});

test('one who asks again and again holds up nobody else, and one who has gone costs nothing', async () => {
  const { clock, updates } = listOf(1000);
  const served: string[] = [];
  const ask = (name: string, who) =>
    updates.json(who).then(
      () => served.push(name),
      ({ code }) => served.push(code),
    );
  const greedy = asker();
  for (let i = 0; i < MAX_WAITING_LISTS + 2; i++) void ask('greedy', greedy);
  void ask(
    'gone',
    asker(() => true),
  );
  void ask('other', asker());
  await clock.run(400);
  expect(served).toEqual(['greedy', 'busy', 'greedy', 'cancelled', 'other']);
});
