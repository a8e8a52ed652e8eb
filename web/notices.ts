import { element } from './element.js';

const FLASH_MS = 3000;

const standing = element('p', { className: 'notice', role: 'status' });
const passing = element('p', { className: 'notice passing', role: 'status' });
document.body.append(element('div', { className: 'notices' }, standing, passing));
let timer: number | undefined;

/** Says how things stand, until the next call. An empty text says nothing. */
export function showStatus(text: string): void {
  standing.textContent = text;
}

/** Says for a moment what has just happened. */
export function flash(text: string): void {
  passing.textContent = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => passing.replaceChildren(), FLASH_MS);
}

/** Covers the page with why play is over, and offers to play again in any world. */
export function showEnd(title: string, why: string): void {
  showStatus('');
  const dialog = element(
    'dialog',
    { ariaLabel: title, oncancel: (event) => event.preventDefault() },
    element('h2', {}, title),
    element('p', {}, why),
    element('a', { className: 'button primary', href: location.pathname }, 'Play again'),
    element('a', { className: 'button', href: '/' }, 'Lobby'),
  );
  document.body.append(dialog);
  dialog.showModal();
}
