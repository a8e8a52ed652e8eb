import { element } from './element.js';
import { ROOT } from './root.js';

const FLASH_MS = 3000;
const ANNOUNCEMENT_MS = 15_000;

const standing = element('p', { className: 'notice', role: 'status' });
const paused = element('p', { className: 'notice paused', role: 'status' });
const passing = element('p', { className: 'notice passing', role: 'status' });
const announced = element('p', { className: 'notice announcement', role: 'status' });
document.body.append(element('div', { className: 'notices' }, paused, standing, announced, passing));
let timer: number | undefined;
let announcementTimer: number | undefined;

let status: (Node | string)[] = [];
let isWaiting = false;

const spinner = (): Node => element('span', { className: 'spinner' });

/** Says how things stand, until the next call. A text that ends in `…` gets a spinner, and an empty one says nothing. */
export function showStatus(text: string, ...more: Node[]): void {
  status = text ? [text.endsWith('…') ? spinner() : '', text, ...more] : [];
  if (!isWaiting) standing.replaceChildren(...status);
}

/** Says what the SDK is waiting for, in place of the status. */
export function showWait(wait: { message: string } | undefined): void {
  isWaiting = !!wait;
  standing.replaceChildren(...(wait ? [spinner(), wait.message] : status));
}

/** Says why the world stands still, until it is called without a reason. */
export function showPause(reason: string | undefined, hasSeat: boolean): void {
  paused.textContent = reason ? `${reason}.${hasSeat ? ' Your seat is kept.' : ''}` : '';
}

/** Says for a moment what has just happened. */
export function flash(text: string, news: 'good' | 'bad' = 'bad'): void {
  // Each input to a paused world is refused in the words that are on show already.
  if (paused.textContent?.startsWith(text)) return;
  passing.textContent = text;
  passing.classList.toggle('good', news === 'good');
  clearTimeout(timer);
  timer = window.setTimeout(() => passing.replaceChildren(), FLASH_MS);
}

/** Shows an admin's words for long enough to read them in the middle of a game. */
export function showAnnouncement(text: string): void {
  announced.replaceChildren(element('bdi', {}, text));
  clearTimeout(announcementTimer);
  announcementTimer = window.setTimeout(() => announced.replaceChildren(), ANNOUNCEMENT_MS);
}

export const flashError = ({ message }: Error): void => flash(message);

type Way = readonly [text: string, href: string];

export const PLAY_AGAIN: Way = ['Play again', location.pathname];

/** Covers the page with why it has no more to show, and offers some `ways` on, the first foremost, and the lobby. */
export function showEnd(title: string, why: string, ways: readonly Way[] = [PLAY_AGAIN]): void {
  showStatus('');
  const dialog = element(
    'dialog',
    { ariaLabel: title, oncancel: (event) => event.preventDefault() },
    element('h2', {}, title),
    element('p', {}, why),
    ...[...ways, ['Lobby', ROOT]].map(([text, href], i) =>
      element('a', { className: i ? 'button' : 'button primary', href }, text),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
