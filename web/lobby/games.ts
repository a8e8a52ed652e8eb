import type { GameInfo, Session } from 'tickwell/client';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flash, flashError } from '../notices.js';
import { coverOf, link, showList } from './list.js';
import './games.css';

/** The games whose new world the server has yet to answer for. One more press meanwhile starts no second. */
const starting = new Set<string>();

function waysInto({ name, page, seats, queue }: GameInfo): (Node | string)[] {
  return [
    link(page, 'button primary', `Play ${name}`, icon('play'), 'Play'),
    queue ? link(`${page}?queue`, 'button', `Rated match of ${name}`, 'Rated') : '',
    seats > 1 ? link(`${page}?private`, 'button', `Private world of ${name}`, 'Private') : '',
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
    // The server would refuse a guest.
    session.account?.guest === false ? runButton(session, game) : '',
  );
}

export function showGames(session: Session, games: readonly GameInfo[]): void {
  showList(
    find('#games'),
    games.map((game) => card(session, game)),
  );
}
