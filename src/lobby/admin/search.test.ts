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
] as const)('a search of worlds for "%s"', ([search, ids]) => {
  expect(pageOfWorlds(WORLDS, paging(search)).items.map(({ id }) => id)).toEqual(ids);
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

test('the total counts the matches on all pages', () => {
  expect(pageOfWorlds(WORLDS, { search: 'east', offset: 1, limit: 1 })).toEqual({ total: 3, items: [WORLDS[1]] });
});
