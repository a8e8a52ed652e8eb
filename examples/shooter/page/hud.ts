import type { Player } from 'tickwell';
import type { ChatMessage, Seat, Session } from 'tickwell/client';
import { HEALTH, type Shooter } from '../game.js';
import { element, find, write } from './dom.js';

const FEED_LINES = 4;
const ADMIN_WORDS_MS = 15_000;
/** The codes of `seat.closed`, and of a failed `follow`, which say so. */
const WORLD_IS_GONE = ['finished', 'killed', 'crashed', 'ended', 'unknown-invite', 'unknown-world'];
const LINK_IS_WRONG = ['bad-request', 'invalid-options'];
const MATCH_TEXTS = { gathering: 'Waiting for all four', rated: 'Rated round', over: '' };

export function announce(title: string, detail = ''): void {
  find('#banner').hidden = !title;
  write('#banner h2', title);
  write('#banner p', detail);
}

/** Offers this page's address again, and so the same invite, unless its world is gone or the link is wrong. */
export function showEnd(title: string, { code, message }: { code: string; message: string }): void {
  announce(title, message);
  document.body.dataset.status = 'closed';
  const leadsNowhere = WORLD_IS_GONE.includes(code) || LINK_IS_WRONG.includes(code);
  const way = leadsNowhere ? { href: './', text: 'Join a public game' } : { href: location.href };
  Object.assign(find('#again'), way, { hidden: false });
}

/** An admin's announcement is a chat message from the id 0. */
function showIfFromAdmin({ from, text }: ChatMessage): void {
  if (from.id !== 0) return;
  const words = element('bdi', '', text);
  find('#announcement').replaceChildren(words);
  setTimeout(() => words.remove(), ADMIN_WORDS_MS);
}

function bannerOf(seat: Seat<Shooter>): [title: string, detail?: string] {
  const { winner, red, blue } = seat.state.globals;
  const [member] = seat.mine.members;
  if (seat.status === 'reconnecting') return ['Reconnecting…'];
  if (seat.paused) return ['Paused', `${seat.paused}.${member ? ' Your seat is kept.' : ''}`];
  if (winner) {
    const how = Math.max(red, blue) < seat.options.killsToWin ? 'One of the other side has left' : `${red} to ${blue}`;
    return [`${winner} wins`, `${how}. The next round is about to start`];
  }
  if (!member) return ['Spectating', 'The fog hides both teams from spectators'];
  if (seat.mine.soldiers.length) return [''];
  return ['You are down', `Back in ${Math.ceil((member.backAt - seat.time) / 1000)}`];
}

function wireButtons(session: Session, seat: Seat<Shooter>): void {
  const [scores, invite, name] = [find('#scores'), find('#invite'), find<HTMLInputElement>('#name')];
  // A button that was clicked would otherwise keep the space bar from the game.
  find('nav').addEventListener('click', ({ detail, target }) => detail && (target as HTMLElement).blur());
  scores.onclick = () => (scores.ariaPressed = String(scores.ariaPressed !== 'true'));
  // A page that is only closed keeps its seat for a while.
  find('#leave').onclick = () => seat.leave();
  find<HTMLAnchorElement>('#queue').onclick = (click) => {
    click.preventDefault();
    void seat.leave().then(() => location.assign('?queue'));
  };
  invite.onclick = async () => {
    const link = new URL(`../../invite/${seat.invite}`, location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      invite.textContent = 'Copied';
      setTimeout(() => (invite.textContent = 'Invite'), 2000);
    } catch {
      prompt('Send this link to a friend', link);
    }
  };
  name.value = session.account?.name ?? '';
  name.oninput = () => name.setCustomValidity('');
  name.onchange = () =>
    session.setName(name.value).then(
      () => name.blur(),
      (error: Error) => {
        name.setCustomValidity(error.message);
        name.reportValidity();
      },
    );
}

/** Keeps all that lies over the canvas up to date. */
export function showHud(session: Session, seat: Seat<Shooter>): void {
  const nameOf = (player: Player): HTMLElement => {
    const member = seat.state.members.find((row) => row.player === player);
    return element('bdi', member?.team ?? '', member?.name ?? 'Someone');
  };
  const pips = Array.from({ length: HEALTH }, () => element('i', ''));
  let health = 0;

  const showBoard = (): void => {
    const ranked = seat.state.members.toSorted((a, b) => b.kills - a.kills || a.deaths - b.deaths || a.id - b.id);
    const rows = ranked.map(({ player, kills, deaths }) => {
      const cells = [nameOf(player), String(kills), String(deaths)].map((cell) => element('td', '', cell));
      return element('tr', player === seat.player ? 'own' : '', ...cells);
    });
    find('tbody').replaceChildren(...rows);
  };

  const show = (): void => {
    if (seat.status === 'closed') return;
    const { red, blue, winner, match } = seat.state.globals;
    Object.assign(document.body.dataset, { status: seat.status, team: seat.mine.members[0]?.team ?? '' });
    write('#red', String(red));
    write('#blue', String(blue));
    write('#match', match ? MATCH_TEXTS[match] : '');
    find('#queue').hidden = match === 'gathering' || match === 'rated';
    write('#ping', `${Math.round(session.stats.roundTripMs / 5) * 5} ms`);
    announce(...bannerOf(seat));
    find('#board').hidden = !winner && find('#scores').ariaPressed !== 'true';
    if (!find('#board').hidden) showBoard();

    const left = seat.mine.soldiers[0]?.health ?? 0;
    if (left < health) find('#hurt').animate({ opacity: [1, 0] }, 450);
    health = left;
    find('#health').ariaLabel = `Health ${health} of ${HEALTH}`;
    for (const [i, pip] of pips.entries()) pip.classList.toggle('full', i < health);
  };

  seat.onEvent('downed', ({ player, by }) => {
    const feed = find('#feed');
    feed.append(element('li', '', nameOf(by), ' downed ', nameOf(player)));
    if (feed.childElementCount > FEED_LINES) feed.firstElementChild?.remove();
  });
  find('#health').append(...pips);
  write('#goal', `first to ${seat.options.killsToWin}`);
  wireButtons(session, seat);
  seat.onFrame(show);
  seat.onStatus(show);
  seat.onPause(show);
  seat.onChat(showIfFromAdmin);
  void seat.closed.then((why) => showEnd(session.seat ? 'Following your party' : 'Game over', why));
}
