import { element } from '../element.js';
import { icon } from '../icons.js';
import './outcome.css';

/** Bad news stays longer, since it may have an error to read and copy. */
const SHOWN_MS = { done: 10_000, warning: 60_000, refused: 60_000 };

const text = element('p', { role: 'status' });
const dismiss = element('button', { type: 'button', ariaLabel: 'Dismiss', onclick: clearOutcome }, icon('close'));
const line = element('div', { id: 'outcome' }, text, dismiss);
document.body.append(line);
let timer: number | undefined;

export function clearOutcome(): void {
  clearTimeout(timer);
  text.replaceChildren();
  line.className = '';
}

/** Says what came of the last deed, at the foot of the window. */
export function showOutcome(kind: keyof typeof SHOWN_MS, news: string): void {
  clearOutcome();
  text.textContent = news;
  line.className = kind;
  timer = window.setTimeout(clearOutcome, SHOWN_MS[kind]);
}

export const showRefusal = ({ message }: Error): void => showOutcome('refused', message);

/** Keeps a name in a right-to-left script from reordering the sentence around it. */
export const isolated = (name: string): string => `\u2068${name}\u2069`;

/** Guests may share a name, so the id goes with it. */
export const accountText = ({ id, name }: { id: number; name: string }): string => `${isolated(name)} (#${id})`;
