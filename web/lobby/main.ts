import { connect, type GameInfo, type WorldInfo } from 'tickwell/client';
import { element, find } from '../element.js';
import { flash, showStatus } from '../notices.js';
import '../theme.css';
import './style.css';

const REFRESH_MS = 2000;
const STATUS_TEXT = {
  connected: '',
  reconnecting: 'Reconnecting…',
  closed: 'Disconnected. Reload the page to try again',
};

showStatus('Connecting…');
const session = await connect(location.origin, { reconnectMs: Infinity }).catch((error) => {
  showStatus(STATUS_TEXT.closed);
  throw error;
});
showStatus('');
session.onStatus((status) => showStatus(STATUS_TEXT[status]));

/** Waits for a command, and shows what it changed or why it failed. */
function attempt(command: Promise<unknown>): void {
  command.then(refresh).catch(({ message }: Error) => flash(message));
}

const link = (text: string, href: string, className = 'button'): Node => element('a', { href, className }, text);

/** Guests get no such buttons, since the server would refuse them. */
function accountButton(text: string, command: () => Promise<unknown>): Node | string {
  return session.account?.guest === false ? element('button', { onclick: () => attempt(command()) }, text) : '';
}

function entry(title: string, detail: string, ...actions: (Node | string)[]): Node {
  const text = element('div', {}, element('h3', {}, title), element('p', { className: 'faint' }, detail));
  return element('li', {}, text, element('div', { className: 'actions' }, ...actions));
}

function gameEntry({ id, name, description, page }: GameInfo): Node {
  const play = page ? link('Play', page, 'button primary') : '';
  return entry(
    name,
    description,
    play,
    accountButton('Run a world', () => session.run(id)),
  );
}

function worldEntry({ id, players, seats, spectators, phase, open }: WorldInfo, game: GameInfo | undefined): Node {
  const facts = [`${players} of ${seats} playing`, spectators && `${spectators} watching`, phase];
  return entry(
    `World ${id} · ${game?.name ?? ''}`,
    facts.filter(Boolean).join(' · '),
    game?.page && open ? link('Join', `${game.page}?world=${id}`) : '',
    game?.page ? link('Watch', `${game.page}?world=${id}&spectate`) : '',
    accountButton('Kill', () => session.kill(id)),
  );
}

/** Replaces only the entries that have changed, so that the others keep the focus and any click that has begun. */
function showList(list: HTMLElement, entries: Node[]): void {
  entries.forEach((fresh, index) => {
    const shown = list.children.item(index);
    if (!shown) list.append(fresh);
    else if (!shown.isEqualNode(fresh)) shown.replaceWith(fresh);
  });
  while (list.children.length > entries.length) list.lastElementChild?.remove();
}

async function refresh(): Promise<void> {
  const [games, worlds] = await Promise.all([session.games(), session.worlds()]);
  const { account } = session;
  find('#account').textContent = account ? `${account.guest ? 'Playing' : 'Signed in'} as ${account.name}` : '';
  showList(find('#games'), games.map(gameEntry));
  showList(
    find('#worlds'),
    worlds.map((world) =>
      worldEntry(
        world,
        games.find(({ id }) => id === world.game),
      ),
    ),
  );
}

const form = find<HTMLFormElement>('form');
form.onsubmit = (event) => {
  event.preventDefault();
  const [name, password] = ['#name', '#password'].map((field) => find<HTMLInputElement>(field).value);
  const command =
    event.submitter?.id === 'register' ? session.register(name, password) : session.signIn(name, password);
  attempt(command.then(() => form.reset()));
};

attempt(Promise.resolve());
// A refresh fails only with the connection, and the status says so already.
setInterval(() => session.status === 'connected' && !document.hidden && refresh().catch(() => {}), REFRESH_MS);
