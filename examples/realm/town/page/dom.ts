export const find = <Kind extends HTMLElement = HTMLElement>(selector: string): Kind =>
  document.querySelector(selector) as Kind;

/** A string among the children becomes text, so a player's name is never taken for markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void): HTMLElement {
  return Object.assign(element('button', '', label), { type: 'button', onclick });
}

const shown = new Map<string, string>();

/** Fills an element anew only when its data has changed, so that no button is replaced under a finger. */
export function fill<Data>(selector: string, data: Data, make: (data: Data) => (Node | string)[]): void {
  const json = JSON.stringify(data);
  if (shown.get(selector) === json) return;
  shown.set(selector, json);
  find(selector).replaceChildren(...make(data));
}

export const write = (selector: string, text: string): void => fill(selector, text, () => (text ? [text] : []));

/** Replaces the form's earlier listener. The new one gets the `value` of the button that was pressed. */
export function onSubmit(selector: string, listener: (pressed: string) => void): void {
  find(selector).onsubmit = (event) => {
    event.preventDefault();
    listener((event.submitter as HTMLButtonElement | null)?.value ?? '');
  };
}
