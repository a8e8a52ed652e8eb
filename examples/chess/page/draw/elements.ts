import type { Piece } from 'chess.js';
import { timeLeft } from '../time-left.js';

const GLYPHS = { k: '♚', q: '♛', r: '♜', b: '♝', n: '♞', p: '♟' };
export const PIECE_NAMES = { k: 'king', q: 'queen', r: 'rook', b: 'bishop', n: 'knight', p: 'pawn' };

export const find = <Found extends HTMLElement>(selector: string): Found => document.querySelector(selector) as Found;

/** Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Leaves the same text alone, so that a screen reader does not say it again. */
export function setText(selector: string, text: string): void {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

/** Both sides use the solid glyphs, and CSS colours them. The selector keeps phones from drawing a pawn as an emoji. */
export const pieceElement = ({ type, color }: Piece): HTMLElement =>
  Object.assign(element('span', `piece ${color}`, `${GLYPHS[type]}\uFE0E`), { ariaHidden: 'true' });

/** How far the server's clock is ahead of this device's. */
let aheadMs = 0;

export function clock(deadline: number): HTMLElement {
  const date = new Date(deadline);
  const made = element('time', '', timeLeft(deadline, Date.now() + aheadMs));
  return Object.assign(made, { dateTime: date.toISOString(), title: date.toLocaleString() });
}

export function redrawClocks(): void {
  for (const time of document.querySelectorAll('time'))
    time.textContent = timeLeft(Date.parse(time.dateTime), Date.now() + aheadMs);
}

export function setClocks(serverNow: number): void {
  aheadMs = serverNow - Date.now();
  redrawClocks();
}
