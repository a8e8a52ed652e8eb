import type { GameInfo, ReplayInfo, Session } from 'tickwell/client';
import { fromApi } from '../api.js';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flashError } from '../notices.js';
import { guestMarkOf } from '../ranking.js';
import { ROOT } from '../root.js';
import { timeText } from '../time-text.js';
import { entry, link, type Part, showChoices, showList } from './list.js';

const FIRST_SHOWN = 5;
const MORE = 25;
/** The API lists at most a hundred, and one more than are shown is asked for, to learn whether there are more. */
const MOST = 99;
/** A world that ended sooner was only looked into. */
const SHORTEST_MS = 3000;
const NAMED_PLAYERS = 3;

const dates = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

function playersLine(players: ReplayInfo['players']): HTMLElement {
  const named = players.slice(0, NAMED_PLAYERS).flatMap((account, i) => {
    const mark = guestMarkOf(account);
    return [
      i ? ', ' : '',
      element('bdi', {}, account.name),
      mark ? element('small', { className: 'faint' }, ` ${mark}`) : '',
    ];
  });
  return element('p', { className: 'players' }, ...named, players.length > NAMED_PLAYERS ? ' and others' : '');
}

function replayEntry(
  { world, game, startedAt, endedAt, players }: ReplayInfo,
  games: readonly GameInfo[],
): HTMLElement {
  const made = entry(
    `replay-${world}`,
    games.find(({ id }) => id === game) ?? { name: game },
    [
      `World ${world}`,
      dates.format(startedAt).replaceAll(' ', '\u00a0'),
      endedAt ? `lasted\u00a0${timeText(endedAt - startedAt)}` : 'still running',
    ],
    link(`${ROOT}replay/?world=${world}`, 'button', `Replay world ${world}`, icon('play'), 'Replay'),
  );
  made.querySelector('h3')?.after(playersLine(players));
  return made;
}

/** The newest replays that the server lets this visitor watch. */
export function replays(session: Session): Part {
  const choice = find<HTMLSelectElement>('#replay-game');
  let games: readonly GameInfo[] = [];
  let limit = FIRST_SHOWN;

  async function show(): Promise<void> {
    const [{ token }, asked, game] = [session, limit, choice.value];
    const isStale = (): boolean => token !== session.token || asked !== limit || game !== choice.value;
    const found = await fromApi<ReplayInfo[]>('/replays', token, { game, minMs: SHORTEST_MS, limit: limit + 1 }).catch(
      (error) => (isStale() ? [] : Promise.reject(error)),
    );
    if (isStale()) return;
    showList(
      find('#recordings'),
      found.slice(0, limit).map((replay) => replayEntry(replay, games)),
    );
    find('#more-replays').hidden = limit === MOST || found.length <= limit;
  }

  find('#more-replays').onclick = () => {
    limit = Math.min(MOST, limit + MORE);
    show().catch(flashError);
  };
  choice.onchange = () => {
    limit = FIRST_SHOWN;
    show().catch(flashError);
  };
  return (served) => {
    showChoices(choice, served, 'All games');
    games = served;
    return show();
  };
}
