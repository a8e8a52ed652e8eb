import type { GameInfo, Session, WorldInfo } from 'tickwell/client';
import { fromApi } from '../api.js';
import { element, find } from '../element.js';
import { flashError } from '../notices.js';
import { entry, link, type Part, showList } from './list.js';

const FIRST_SHOWN = 5;
const MORE = 25;

function worldEntry(session: Session, world: WorldInfo, game: GameInfo, mayKill: boolean): HTMLElement {
  const { id, players, bots, seats, spectators, phase, open, paused } = world;
  const facts = [
    `World ${id}`,
    paused && 'Paused',
    `${players.toLocaleString()} of ${seats.toLocaleString()} ${paused ? 'seated' : 'playing'}`,
    bots && `${bots} ${bots > 1 ? 'bots' : 'bot'}`,
    spectators && `${spectators} watching`,
    phase !== 'playing' && phase,
  ];
  const address = `${game.page}?world=${id}`;
  const kill = { className: 'quiet', ariaLabel: `Kill world ${id}`, onclick: () => session.kill(id).catch(flashError) };
  return entry(
    `world-${id}`,
    game,
    facts,
    mayKill ? element('button', kill, 'Kill') : '',
    link(`${address}&spectate`, 'button', `Watch world ${id}`, 'Watch'),
    open && players < seats ? link(address, 'button primary', `Join world ${id}`, 'Join') : '',
  );
}

/** The public worlds, as the server pushes them. */
export function liveWorlds(session: Session): Part {
  let games: readonly GameInfo[] = [];
  let worlds: readonly WorldInfo[] = [];
  let limit = FIRST_SHOWN;
  let killable: readonly number[] = [];
  let asked = 0;

  /** Only the server knows, since its settings and the author's `permit` have a say. */
  async function askKillable(): Promise<void> {
    const turn = ++asked;
    const ids = session.account?.guest === false ? await fromApi<number[]>('/worlds/killable', session.token) : [];
    if (turn === asked) killable = ids;
    show();
  }

  function show(): void {
    // The busiest are picked, but shown by id, so that none moves from under the pointer when a player joins.
    const picked = worlds.toSorted((a, b) => b.players - a.players).slice(0, limit);
    const entries = picked
      .sort((a, b) => a.id - b.id)
      .flatMap((world) =>
        games
          .filter(({ id }) => id === world.game)
          .map((game) => worldEntry(session, world, game, killable.includes(world.id))),
      );
    showList(find('#worlds'), entries);
    const playing = worlds.reduce((sum, { players }) => sum + players, 0);
    find('#playing').textContent = playing ? `${playing.toLocaleString()} playing now` : '';
    find('#more-worlds').hidden = worlds.length <= limit;
  }

  session.onWorlds((pushed) => {
    const hasNew = pushed.at(-1)?.id !== worlds.at(-1)?.id;
    worlds = pushed;
    show();
    // If this fails, so does the next refresh, which says why.
    if (hasNew) askKillable().catch(() => {});
  });
  find('#more-worlds').onclick = () => {
    limit += MORE;
    show();
  };
  return async (served) => {
    games = served;
    show();
    await askKillable();
  };
}
