import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Ban, Listed, Paging, WorldSummary } from '../../wire/messages/admin.js';
import {
  BAN_CELLS,
  type Cells,
  type NodeSession,
  SESSION_CELLS,
  WORLD_CELLS,
} from '../../wire/messages/admin-tables.js';
import { targetText } from './user-commands.js';

/** A search goes through this many worlds, and then lets frames and inputs pass. */
const WORLDS_PER_TURN = 200;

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
 * Finds the items that have every word of a search. Those with all the words in one of their `texts` come first, so
 * that `duel 2` finds world 2 ahead of the other duels with 2 seats.
 */
class Search<Item> {
  private readonly tests: Test[];
  private readonly together: Item[] = [];
  private readonly apart: Item[] = [];

  constructor(
    private readonly paging: Paging,
    private readonly texts: (item: Item) => string[],
  ) {
    this.tests = [...new Set(folded(paging.search).match(/\S+/g))].map(testOf);
  }

  add(items: readonly Item[]): this {
    const { tests, together, apart } = this;
    const matches: Test = (text) => tests.every((test) => test(text));
    for (const item of items) {
      const row = tests.length ? folded(this.texts(item).join('\n')) : '';
      if (matches(row)) (!row || row.split('\n').some(matches) ? together : apart).push(item);
    }
    return this;
  }

  page(): Listed<Item> {
    const { offset, limit } = this.paging;
    const found = this.together.concat(this.apart);
    return { total: found.length, items: found.slice(offset, offset + limit) };
  }
}

const paged = <Item>(items: Item[], paging: Paging, texts: (item: Item) => string[]): Listed<Item> =>
  new Search(paging, texts).add(items).page();

const shown = <Item>(cells: Cells<Item>, item: Item): string[] =>
  Object.values(cells).map((cellOf) => cellOf(item).filter(Boolean).join(' '));

// Beside what its table shows, each list is searched by what the log calls its items.

/** Without a search, only the page's own worlds are summed up. */
export async function pageOfWorlds<World>(
  worlds: readonly World[],
  paging: Paging,
  summaryOf: (world: World) => WorldSummary,
): Promise<Listed<WorldSummary>> {
  const search = new Search<World>(paging, (each) => {
    const world = summaryOf(each);
    return [...shown(WORLD_CELLS, world), `${world.game} world ${world.id}`, world.kind];
  });
  for (let at = 0; at < worlds.length; at += WORLDS_PER_TURN) {
    if (at) await nextTurn();
    search.add(worlds.slice(at, at + WORLDS_PER_TURN));
  }
  const { total, items } = search.page();
  return { total, items: items.map(summaryOf) };
}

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
