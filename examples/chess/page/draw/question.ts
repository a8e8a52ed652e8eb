import { element, find } from './elements.js';

export interface Answer<Value> {
  readonly value: Value;
  readonly label: string;
  readonly picture?: HTMLElement;
}

/** Asks in a dialog. Cancel and Escape give no answer. */
export function ask<Value extends string>(
  question: string,
  answers: readonly Answer<Value>[],
): Promise<Value | undefined> {
  const dialog = find<HTMLDialogElement>('#question');
  const buttons = answers.map(({ value, label, picture }) =>
    Object.assign(element('button', picture ? 'picture' : 'primary', picture ?? label), { value, ariaLabel: label }),
  );
  find('#asked').textContent = question;
  find('#answers').replaceChildren(...buttons, element('button', '', 'Cancel'));
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(answers.find(({ value }) => value === dialog.returnValue)?.value);
  });
}
