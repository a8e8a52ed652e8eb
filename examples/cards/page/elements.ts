import type { Card } from '../cards.js';

const SIGNS = { spades: '♠', hearts: '♥', diamonds: '♦', clubs: '♣' };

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

/** The selector after the sign keeps phones from drawing it as an emoji. */
const signOf = ({ suit }: Card): string => `${SIGNS[suit]}\uFE0E`;

export const nameOf = (card: Card): string => card.rank + signOf(card);

export function cardFace(card: Card): HTMLButtonElement {
  const corner = (): HTMLElement => element('span', 'corner', card.rank, element('small', '', signOf(card)));
  const face = element('button', `card face ${card.suit}`, corner(), element('span', 'pip', signOf(card)), corner());
  return Object.assign(face, { ariaLabel: `${card.rank} of ${card.suit}`, disabled: true });
}

/** Three cards that lie face down, or the places for three. */
export const blanks = (kind: 'back' | 'empty'): HTMLElement[] => [0, 1, 2].map(() => element('span', `card ${kind}`));
