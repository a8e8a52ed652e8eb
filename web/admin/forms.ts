import { element } from '../element.js';
import { whileBusy } from './deeds.js';

export type Fields = Record<string, string>;

/** Runs `command` with a form's fields, once at a time. What it throws goes to `failed`, or is shown as a refusal. */
export function onSubmit(
  form: HTMLFormElement,
  command: (fields: Fields) => Promise<unknown>,
  failed?: (error: Error) => void,
): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    void whileBusy(form, () => command(Object.fromEntries(new FormData(form)) as Fields), failed);
  };
}

export const textField = (label: string, name: string, more: Partial<HTMLInputElement> = {}): Node =>
  element('label', {}, label, element('input', { name, dir: 'auto', autocomplete: 'off', ...more }));

export function choiceField(label: string, name: string, choices: readonly [text: string, value: string][]): Node {
  const options = choices.map(([text, value]) => element('option', { value }, text));
  return element('label', {}, label, element('select', { name }, ...options));
}

interface Question {
  readonly title: string;
  readonly note: string;
  readonly fields?: readonly Node[];
  /** The word on the button. */
  readonly verb: string;
  readonly isHarmless?: boolean;
  act(fields: Fields): Promise<unknown>;
}

/** Asks before a deed. If the server refuses it, the dialog stays open and says why. */
export function ask({ title, note, fields = [], verb, isHarmless, act }: Question): void {
  const problem = element('p', { className: 'problem', role: 'alert' });
  const buttons = element(
    'div',
    { className: 'actions' },
    element('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel'),
    element('button', { type: 'submit', className: isHarmless ? 'primary' : 'danger' }, verb),
  );
  const form = element('form', { className: 'fields' }, ...fields, problem, buttons);
  const dialog = element(
    'dialog',
    { ariaLabel: title, className: 'question', onclose: () => dialog.remove() },
    element('h2', {}, title),
    element('p', {}, note),
    form,
  );
  onSubmit(
    form,
    (given) => act(given).then(() => dialog.close()),
    ({ message }) => problem.replaceChildren(message),
  );
  document.body.append(dialog);
  dialog.showModal();
}
