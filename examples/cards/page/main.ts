import { connect, type Session } from 'tickwell/client';
import { thirtyOne } from '../game.js';
import { element, find, nameOf } from './elements.js';
import { type Picked, showTable } from './show.js';
import './style.css';

const MOVES = {
  swap: 'took',
  swapAll: 'swapped all three',
  pass: 'passed',
  knock: 'knocked',
  timeUp: 'ran out of time',
};

/** The codes of `seat.closed`, and of a failed `follow`, which say so or that the link is wrong. */
const TABLE_IS_GONE = ['finished', 'killed', 'crashed', 'ended', 'unknown-invite', 'unknown-world', 'bad-request'];

/** An admin's announcement is a chat message from this id. */
const ADMIN = 0;
const ANNOUNCEMENT_MS = 15_000;

function announce(text: string): void {
  const line = element('p', '', text);
  find('#announcement').replaceChildren(line);
  setTimeout(() => line.remove(), ANNOUNCEMENT_MS);
}

function note(text: string): void {
  find('#note').textContent = text;
}

/** Offers this page's address again, and so the same invite, unless its table is gone. */
function showEnd({ code, message }: { code: string; message: string }): void {
  find('#status').textContent = message;
  document.body.classList.add('ended');
  const way = TABLE_IS_GONE.includes(code) ? { href: './', text: 'Join a public table' } : { href: location.href };
  Object.assign(find('#again'), way, { hidden: false });
}

function offerName(session: Session): void {
  const field = find<HTMLInputElement>('#name');
  const show = (): void => {
    field.value = session.account?.name ?? '';
  };
  field.onchange = () =>
    session
      .setName(field.value)
      .catch((error: Error) => note(error.message))
      .finally(show);
  show();
}

async function play(): Promise<void> {
  const session = await connect(new URL('../..', location.href), {
    reconnectMs: Infinity,
    onWait: (wait) => note(wait?.message ?? ''),
  });
  const isPrivate = new URLSearchParams(location.search).has('private');
  const seat = await session.follow(thirtyOne, location.search, {
    options: { fillTo: isPrivate ? 0 : 3 },
    resume: !isPrivate,
  });
  const invite = new URL(`?invite=${seat.invite}`, location.href);
  if (isPrivate) history.replaceState(null, '', invite);
  find<HTMLInputElement>('#invite input').value = invite.href;
  offerName(session);
  // A page that is only closed or left keeps its seat for a while, and the others would wait for it.
  find('#leave').onclick = () => seat.leave();
  find('#private').onclick = (event) => {
    if (seat.status !== 'playing') return;
    event.preventDefault();
    void seat.leave().then(() => location.assign('?private'));
  };

  let picked: Picked = {};
  let round = 0;
  const complain = (result: { ok: true } | { reason: string }): unknown => 'reason' in result && note(result.reason);

  function show(): void {
    const { globals } = seat.state;
    if (globals.turn !== seat.player) picked = {};
    if (globals.round !== round) note('');
    round = globals.round;
    showTable(seat, picked, pick);
  }

  function pick(side: keyof Picked, place: number): void {
    picked[side] = picked[side] === place ? undefined : place;
    const { give, take } = picked;
    if (give !== undefined && take !== undefined) {
      picked = {};
      void seat.send('swap', { give, take }).then(complain);
    }
    show();
  }

  for (const move of ['swapAll', 'pass', 'knock'] as const)
    find(`#${move}`).onclick = () => seat.send(move).then(complain);
  seat.onEvent('moved', ({ name, move, took }) => note(`${name} ${MOVES[move]}${took ? ` ${nameOf(took)}` : ''}`));
  // Frames also come when only time has passed, and a card that was replaced under a finger would miss its click.
  let shown = '';
  const showChanges = (): void => {
    const now = JSON.stringify([seat.status, seat.paused, seat.state]);
    if (now !== shown) show();
    shown = now;
  };
  seat.onFrame(showChanges);
  seat.onStatus(showChanges);
  seat.onPause(showChanges);
  seat.onChat(({ from, text }) => from.id === ADMIN && announce(text));
  void seat.closed.then(showEnd);

  requestAnimationFrame(function countDown() {
    const { deadline, stoppedAt = seat.serverTime } = seat.state.globals;
    const left = (deadline - stoppedAt) / (seat.options.turnSeconds * 1000);
    document.querySelector<HTMLElement>('.active')?.style.setProperty('--left', String(Math.max(0, Math.min(1, left))));
    if (seat.status !== 'closed') requestAnimationFrame(countDown);
  });
}

play().catch(showEnd);
