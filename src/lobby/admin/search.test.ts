import { expect, test } from 'vitest';
import type { Ban, WorldSummary } from '../../wire/messages/admin.js';
import type { NodeSession } from '../../wire/messages/admin-tables.js';
import { pageOfBans, pageOfSessions, pageOfWorlds } from './search.js';

const paging = (search: string) => ({ search, offset: 0, limit: 50 });

const usual = { kind: 'public', durable: true, open: true, players: 0, seats: 2, bots: 0, spectators: 0, node: 'east' };
const WORLDS = [
  { ...usual, id: 1, game: 'duel' },
  { ...usual, id: 2, game: 'duel', kind: 'private', phase: 'Sudden_death', open: false },
  { ...usual, id: 14, game: 'snake-pit', durable: false },
  { ...usual, id: 140, game: 'snake-pit', node: 'west' },
] as WorldSummary[];

test.for([
  [' ', [1, 2, 14, 140]],
  ['snake-pit 14', [14]],
  [' 14  SNAKE ', [14]],
  ['snake-pit world 14', [14]],
  ['duel 2', [2, 1]],
  ['closed sudden death private', [2]],
  ['not stored', [14]],
  ['west', [140]],
  ['duel west', []],
  ['.* (', []],
] as const)('a search of worlds for "%s"', async ([search, ids]) => {
  expect((await pageOfWorlds(WORLDS, paging(search), (world) => world)).items.map(({ id }) => id)).toEqual(ids);
});

test('a search of many worlds lets the event loop turn, and a plain page reads only its own worlds', async () => {
  const ids = Array.from({ length: 1000 }, (_, i) => i + 1);
  let read = 0;
  const summaryOf = (id: number) => ({ ...WORLDS[0], id, read: read++ });
  expect(await pageOfWorlds(ids, paging(''), summaryOf)).toMatchObject({ total: 1000 });
  expect(read).toBe(50);
  const searching = pageOfWorlds(ids, paging('world 999'), summaryOf);
  await new Promise(setImmediate);
  expect(read).toBeLessThan(1000);
  expect((await searching).items).toMatchObject([{ id: 999 }]);
});

const guest = (id: number, name: string) => ({ id, name, guest: true });
const SESSIONS: NodeSession[] = [
  { id: 'East:face', node: 'East', name: '[WS] Client 1', account: guest(104, 'Bob'), game: 'duel', wire: 'udp' },
  { id: 'East:beef', node: 'East', name: '[WS] Client 2', account: guest(10, 'Zoë'), game: 'snake-pit', world: 14 },
  { id: 'East:cafe', node: 'East', name: '[TCP] Client 1', address: '203.0.113.7', wire: 'text' },
];

test.for([
  ['#10', [1]],
  ['14 zoe\u0308 snake-pit', [1]],
  ['guest', [0, 1]],
  ['practice udp', [0]],
  ['203.0.11', [2]],
  ['[TCP] Client 1', [2]],
  ['East:face', [0]],
  ['face', []],
] as const)('a search of sessions for "%s"', ([search, places]) => {
  expect(pageOfSessions(SESSIONS, paging(search), (report) => report).items).toEqual(places.map((i) => SESSIONS[i]));
});

const BANS: Ban[] = [
  { target: 'account 10', account: guest(10, 'Zoë'), reason: 'Spam in chat', by: 'ada (account 1)', since: 0 },
  { target: '192.0.2.0/24', reason: 'Spam', by: 'tickwell users', since: 0, until: Date.UTC(2031, 4, 4, 16, 59, 1) },
];

test.for([
  ['#10', [0]],
  ['account 10', [0]],
  ['chat never ada', [0]],
  ['2031-05-04 17:00', [1]],
  ['spam', [0, 1]],
] as const)('a search of bans for "%s"', ([search, places]) => {
  expect(pageOfBans(BANS, paging(search)).items).toEqual(places.map((i) => BANS[i]));
});

test('the total counts the matches on all pages', async () => {
  expect(await pageOfWorlds(WORLDS, { search: 'east', offset: 1, limit: 1 }, (world) => world)).toEqual({
    total: 3,
    items: [WORLDS[1]],
  });
});
