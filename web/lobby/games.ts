import type { GameInfo, Session } from 'tickwell/client';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flash, flashError } from '../notices.js';
import { coverOf, link, showList } from './list.js';
import './games.css';

function waysInto({ name, page, seats, queue }: GameInfo): (Node | string)[] {
  return [
    link(page, 'button primary', `Play ${name}`, icon('play'), 'Play'),
    queue ? link(`${page}?queue`, 'button', `Rated match of ${name}`, 'Rated') : '',
    seats > 1 ? link(`${page}?private`, 'button', `Private world of ${name}`, 'Private') : '',
  ];
}

function runButton(session: Session, { id, name }: GameInfo): Node {
  const onclick = () => session.run(id).then((world) => flash(`World ${world.id} is running`, 'good'), flashError);
  const title = 'Run a world that stays when it is empty';
  return element('button', { className: 'run', title, ariaLabel: `Run a world of ${name}`, onclick }, icon('plus'));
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
