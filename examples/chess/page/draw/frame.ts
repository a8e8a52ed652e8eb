import { element, find, setText } from './elements.js';

export function drawLayout(layout: 'home' | 'game'): void {
  document.body.className = layout;
  find('#start').hidden = find('#ratings').hidden = layout !== 'home';
}

export const drawBanner = (text: string): void => setText('#banner', text);

/** Says why the board has stopped, and offers to take the seat again. */
export function drawLostSeat(text: string): void {
  const again = Object.assign(element('button', '', 'Open it here'), { onclick: () => location.reload() });
  find('#banner').replaceChildren(text, again);
}

/** Stands where the board will be, or would have been. */
export function drawWait(heading: string, detail: string, goBack: () => unknown): void {
  setText('#wait h2', heading);
  setText('#wait p', detail);
  find('#wait button').onclick = goBack;
  find('#wait').hidden = false;
}

export function drawName(name: string, rename: (name: string) => unknown): void {
  const field = find<HTMLInputElement>('#name');
  Object.assign(field, { value: name, onchange: () => rename(field.value) });
}
