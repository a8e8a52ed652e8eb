import type { Ban, Listed, Paging, WorldSummary } from '../../wire/messages/admin.js';
import {
  BAN_CELLS,
  type Cells,
  type NodeSession,
  SESSION_CELLS,
  WORLD_CELLS,
} from '../../wire/messages/admin-tables.js';
import { targetText } from './user-commands.js';

type Test = (text: string) => boolean;

/** In a name, `_` and a space are the same character. */
const folded = (text: string): string => text.normalize('NFKC').toLowerCase().replaceAll('_', ' ');

/** A number matches only a whole one, so that `#10` does not find `#104`. */
function testOf(word: string): Test {
  if (!/^#?\d+$/.test(word)) return (text) => text.includes(word);
  const whole = new RegExp(`${word.startsWith('#') ? '' : '(?<!\\d)'}${word}(?!\\d)`);
  return (text) => whole.test(text);
}

/**
 * One page of the items that have every word of the search. Those with all the words in one of their `texts` come
 * first, so that `duel 2` finds world 2 ahead of the other duels with 2 seats.
 */
function paged<Item>(items: Item[], { search, offset, limit }: Paging, texts: (item: Item) => string[]): Listed<Item> {
  const tests = [...new Set(folded(search).match(/\S+/g))].map(testOf);
  const matches: Test = (text) => tests.every((test) => test(text));
  const [together, apart]: Item[][] = [[], []];
  for (const item of items) {
    const row = tests.length ? folded(texts(item).join('\n')) : '';
    if (matches(row)) (row.split('\n').some(matches) ? together : apart).push(item);
  }
  const found = [...together, ...apart];
  return { total: found.length, items: found.slice(offset, offset + limit) };
}

const shown = <Item>(cells: Cells<Item>, item: Item): string[] =>
  Object.values(cells).map((cellOf) => cellOf(item).filter(Boolean).join(' '));

// Beside what its table shows, each list is searched by what the log calls its items.

export const pageOfWorlds = (worlds: WorldSummary[], paging: Paging): Listed<WorldSummary> =>
  paged(worlds, paging, (world) => [...shown(WORLD_CELLS, world), `${world.game} world ${world.id}`, world.kind]);

export const pageOfBans = (bans: Ban[], paging: Paging): Listed<Ban> =>
  paged(bans, paging, (ban) => [...shown(BAN_CELLS, ban), targetText(ban)]);

/** A report costs a ping, so without a search `reportOf` is not called. */
export function pageOfSessions<Session>(
  sessions: Session[],
  paging: Paging,
  reportOf: (session: Session) => NodeSession,
): Listed<Session> {
  return paged(sessions, paging, (session) => {
    const report = reportOf(session);
    const { id, node, name, game, world } = report;
    // An id is random, so any short word would be found in some.
    const isIdSought = folded(paging.search).includes(folded(`${node}:`));
    return [...shown(SESSION_CELLS, report), name, world ? `${game} world ${world}` : '', isIdSought ? id : ''];
  });
}
