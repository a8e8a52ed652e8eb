import { connect, type Seat, type TickwellError } from 'tickwell/client';
import { FIELD, game } from '../game.js';
import { draw } from './draw.js';

const canvas = Object.assign(document.querySelector('canvas') as HTMLCanvasElement, FIELD);
const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
const find = (selector: string) => document.querySelector(selector) as HTMLElement;
const say = (text: string) => find('#news').replaceChildren(text);

/** The codes of `seat.closed`, and of a failed `follow`, which say so or that the link is wrong. */
const WORLD_IS_GONE = ['finished', 'killed', 'crashed', 'ended', 'unknown-invite', 'unknown-world', 'bad-request'];

/** Offers this page's address again, and so the same invite, unless its world is gone. */
function sayEnd({ code, message }: { code: string; message: string }): void {
  say(message);
  const way = WORLD_IS_GONE.includes(code) ? { href: './', text: 'Join another world' } : { href: location.href };
  Object.assign(find('#again'), way, { hidden: false });
}

/** Links from the lobby name a world. Without one, any world with a free seat will do. */
async function takeSeat(): Promise<Seat<typeof game>> {
  // This page is at /games/<id>/ on the server.
  const session = await connect(new URL('../..', location.href), {
    reconnectMs: Infinity,
    onWait: (wait) => wait && say(wait.message),
  });
  const isPrivate = new URLSearchParams(location.search).has('private');
  // A seat that is still held is taken back, unless the address asks for a new private world.
  const seat = await session.follow(game, location.search, { resume: !isPrivate });
  // The address of that world becomes its invite, for friends and for coming back.
  if (isPrivate) history.replaceState(null, '', `?invite=${seat.invite}`);
  return seat;
}

const seat = await takeSeat().catch((error: TickwellError) => {
  sayEnd(error);
  // Without a seat, the rest of this file never runs.
  return new Promise<never>(() => {});
});

function sayStatus(): void {
  const isPlaying = seat.status === 'playing';
  find('#leave').hidden = !isPlaying;
  // A world pauses when its `tick` or a timer throws, until the rules are mended.
  if (seat.paused && seat.status !== 'reconnecting') say(`${seat.paused}.${isPlaying ? ' Your seat is kept.' : ''}`);
  else say(isPlaying ? 'Click where you want to run.' : `You are ${seat.status}.`);
}
sayStatus();
seat.onStatus(sayStatus);
seat.onPause(sayStatus);
seat.closed.then(sayEnd);
find('#leave').onclick = () => seat.leave();

// An admin's announcement is a chat message from the id 0.
let announcementTimer: number | undefined;
seat.onChat(({ from, text }) => {
  if (from.id !== 0) return;
  find('#announcement').replaceChildren(text);
  clearTimeout(announcementTimer);
  announcementTimer = window.setTimeout(() => find('#announcement').replaceChildren(), 15_000);
});

canvas.addEventListener('pointerdown', ({ offsetX, offsetY }) => {
  const share = (offset: number, size: number) => Math.max(0, Math.min(1, offset / size));
  seat.send('runTo', {
    x: FIELD.width * share(offsetX, canvas.clientWidth),
    y: FIELD.height * share(offsetY, canvas.clientHeight),
  });
});

seat.onEvent('collected', ({ by, points }) => {
  if (by === seat.player && !seat.paused) say(`You got ${points} for that coin.`);
});

seat.onFrame(() => {
  const best = [...seat.state.runners].sort((a, b) => b.score - a.score);
  const lines = best.map(({ name, score, player }) =>
    Object.assign(document.createElement('li'), {
      textContent: `${name}: ${score}`,
      className: player === seat.player ? 'mine' : '',
    }),
  );
  find('#scores').replaceChildren(...lines);
});

requestAnimationFrame(function frame() {
  draw(pen, seat.interpolated(), seat.player);
  requestAnimationFrame(frame);
});
