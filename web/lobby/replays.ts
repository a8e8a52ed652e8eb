import type { GameInfo, ReplayInfo, Session } from 'tickwell/client';
import { fromApi } from '../api.js';
import { find } from '../element.js';
import { icon } from '../icons.js';
import { flashError } from '../notices.js';
import { ROOT } from '../root.js';
import { timeText } from '../time-text.js';
import { entry, link, type Part, showList } from './list.js';

const FIRST_SHOWN = 5;
const MORE = 25;
/** The API lists at most a hundred, and one more than are shown is asked for, to learn whether there are more. */
const MOST = 99;

const dates = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

function replayEntry({ world, game, startedAt, endedAt }: ReplayInfo, games: readonly GameInfo[]): HTMLElement {
  return entry(
    `replay-${world}`,
    games.find(({ id }) => id === game) ?? { name: game },
    [
      `World ${world}`,
      dates.format(startedAt).replaceAll(' ', '\u00a0'),
      endedAt ? `lasted\u00a0${timeText(endedAt - startedAt)}` : 'still running',
    ],
    link(`${ROOT}replay/?world=${world}`, 'button', `Replay world ${world}`, icon('play'), 'Replay'),
  );
}

/** The newest replays that the server lets this visitor watch. */
export function replays(session: Session): Part {
  let games: readonly GameInfo[] = [];
  let limit = FIRST_SHOWN;

  async function show(): Promise<void> {
    const [{ token }, asked] = [session, limit];
    const isStale = (): boolean => token !== session.token || asked !== limit;
    const found = await fromApi<ReplayInfo[]>('/replays', token, { limit: limit + 1 }).catch((error) =>
      isStale() ? [] : Promise.reject(error),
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
  return (served) => {
    games = served;
    return show();
  };
}
