export const find = <Kind extends HTMLElement = HTMLElement>(selector: string): Kind =>
  document.querySelector(selector) as Kind;

/** A string among the children becomes text, so a player's name is never taken for markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Leaves the page alone when nothing has changed, which is so in most frames. */
export function write(selector: string, text: string): void {
  const target = find(selector);
  if (target.textContent !== text) target.textContent = text;
}
