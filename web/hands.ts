import { element } from './element.js';
import { drawing } from './icons.js';
import { onKey } from './keys.js';
import './hands.css';

// Drawn here rather than with emoji, which differ from one system to the next and are missing on some.
const PICTURES = {
  rock: `<path d="M8 41l6-20 17-10 18 7 8 20-9 14-27 2z" fill="#94a3b8"/><path d="M14 21l17-10 18 7-10 11-15 1z" fill="#d5deea"/>
    <path d="M39 29l10-11 8 20-9 14z" fill="#64748b"/><path d="M8 41l16-11-3 24z" fill="#7c8ba1"/>`,
  paper: `<path d="M17 7h22l13 13v34a3 3 0 0 1-3 3H17a3 3 0 0 1-3-3V10a3 3 0 0 1 3-3z" fill="#fef3c7"/>
    <path d="M39 7l13 13H42a3 3 0 0 1-3-3z" fill="#fcd34d"/>
    <path d="M22 29h22M22 37h22M22 45h13" stroke="#d9b85a" stroke-width="3" stroke-linecap="round"/>`,
  scissors: `<path d="M47 5c2 9-5 20-19 36l-5-3z" fill="#94a3b8"/><path d="M17 5c-2 9 5 20 19 36l5-3z" fill="#e2e8f0"/>
    <g fill="none" stroke="#fb7185" stroke-width="5"><circle cx="19" cy="48" r="8.5"/><circle cx="45" cy="48" r="8.5"/></g>
    <circle cx="32" cy="30" r="2" fill="#475569"/>`,
};

export type Hand = keyof typeof PICTURES;

export const pictureOf = (hand: Hand): SVGElement =>
  drawing(`<svg viewBox="0 0 64 64" role="img" aria-label="${hand}">${PICTURES[hand]}</svg>`);

/** Puts a button for each hand into `row`, and hears them and their keys, unless they are `aria-disabled`. */
export function onHand(row: HTMLElement, play: (hand: Hand) => void): void {
  for (const hand of Object.keys(PICTURES) as Hand[]) {
    const properties = { value: hand, ariaLabel: hand, onclick: () => button.ariaDisabled !== 'true' && play(hand) };
    const button: HTMLButtonElement = element('button', properties, pictureOf(hand), hand, element('kbd', {}, hand[0]));
    row.append(button);
    onKey(({ key, repeat }) => key.toLowerCase() === hand[0] && !repeat && button.click());
  }
}
