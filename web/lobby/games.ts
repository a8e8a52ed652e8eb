import type { GameInfo, Session } from 'tickwell/client';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flash, flashError } from '../notices.js';
import { coverOf, link, showList } from './list.js';
import './games.css';

/** The games whose new world the server has yet to answer for. One more press meanwhile starts no second. */
const starting = new Set<string>();

/** A game's other listed worlds are among the live ones. */
const MOST_KEYS = 6;

/** Like `2 against 2`. Many teams of one size are counted. */
function teamsText(teams: readonly number[]): string {
  const areAlike = teams.length > 3 && teams.every((size) => size === teams[0]);
  return areAlike ? `${teams.length} teams of ${teams[0]}` : teams.join(' against ');
}

function waysInto({ name, page, seats, queue, teams, entry, worlds = [] }: GameInfo): (Node | string)[] {
  if (entry === 'server') return [element('p', { className: 'faint' }, 'Only the game itself takes players here.')];
  const keyed = worlds
    .slice(0, MOST_KEYS)
    .map((key) =>
      link(`${page}?${new URLSearchParams({ key })}`, 'button', `Enter ${key} in ${name}`, element('bdi', {}, key)),
    );
  const play = link(page, 'button primary', `Play ${name}`, icon('play'), 'Play');
  if (entry === 'listed') return [play, ...keyed];
  const match = teams && teamsText(teams);
  return [
    play,
    queue
      ? link(`${page}?queue`, 'button', match ? `${match} in ${name}` : `Rated match of ${name}`, match ?? 'Rated')
      : '',
    seats > 1 ? link(`${page}?private`, 'button', `Private world of ${name}`, 'Private') : '',
    ...keyed,
  ];
}

function runButton(session: Session, { id, name }: GameInfo): Node {
  async function onclick(): Promise<void> {
    if (starting.has(id)) return;
    starting.add(id);
    await session.run(id).then((world) => flash(`World ${world.id} is running`, 'good'), flashError);
    starting.delete(id);
  }
  const title = 'Run a world that stays when it is empty';
  const properties = { className: 'run', title, ariaLabel: `Run a world of ${name}`, onclick };
  return element('button', properties, icon('plus'), 'Run a world');
}

function card(session: Session, game: GameInfo): HTMLElement {
  const { id, name, description, seats } = game;
  const room = seats === 1 ? 'Solo' : `${seats > 2 ? 'Up to ' : ''}${seats.toLocaleString()} players`;
  return element(
    'li',
    { id: `game-${id}` },
    coverOf(game),
    element(
      'div',
      { className: 'about' },
      element('p', { className: 'caption' }, room),
      element('h2', {}, name),
      element('p', { className: 'faint' }, description),
    ),
    element('div', { className: 'actions' }, ...waysInto(game)),
    // The server would refuse a guest, and let nobody into a new world of a game that limits its entry.
    session.account?.guest === false && !game.entry ? runButton(session, game) : '',
  );
}

export function showGames(session: Session, games: readonly GameInfo[]): void {
  showList(
    find('#games'),
    games.map((game) => card(session, game)),
  );
}
