import { connect, type Seat } from 'tickwell/client';
import { FIELD, game } from '../game.js';
import { draw } from './draw.js';

const canvas = Object.assign(document.querySelector('canvas') as HTMLCanvasElement, FIELD);
const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
const find = (selector: string) => document.querySelector(selector) as HTMLElement;
const say = (text: string) => find('#news').replaceChildren(text);

/** Links from the lobby name a world. Without one, any world with a free seat will do. */
async function takeSeat(): Promise<Seat<typeof game>> {
  // This page is at /games/<id>/ on the server.
  const session = await connect(new URL('../..', location.href));
  return session.follow(game, location.search);
}

const seat = await takeSeat().catch((error: Error) => {
  say(error.message);
  throw error;
});

function sayStatus(): void {
  const isPlaying = seat.status === 'playing';
  // A world pauses when its `tick` or a timer throws, until the rules are mended.
  if (seat.paused && seat.status !== 'reconnecting') say(`${seat.paused}.${isPlaying ? ' Your seat is kept.' : ''}`);
  else say(isPlaying ? 'Click where you want to run.' : `You are ${seat.status}.`);
}
sayStatus();
seat.onStatus(sayStatus);
seat.onPause(sayStatus);
seat.closed.then(({ message }) => say(message));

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
  const best = seat.state.runners.toSorted((a, b) => b.score - a.score);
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
