import type { Seat } from 'tickwell/client';
import { element } from '../element.js';
import type { Fields } from '../state/shape.js';
import { fieldsEditor } from './editors.js';

/** An input that is only a choice among so few has a button for each. */
const MAX_CHOICES = 8;

function say(outcome: HTMLElement, text: string, isBad = false): void {
  outcome.replaceChildren(text && element('span', { className: isBad ? 'bad' : 'good' }, text));
}

function inputForm(seat: Seat, name: string, fields: Fields): HTMLFormElement {
  const [[only, field] = [], ...others] = Object.entries(fields);
  const choices = field?.kind === 'enum' && !others.length && field.values.length <= MAX_CHOICES && field.values;
  const editor = fieldsEditor(fields);
  const outcome = element('p', { className: 'outcome', role: 'status' });
  const buttons = (choices || []).map((value) => element('button', { value }, value));
  const send = element('button', { className: 'primary', ariaLabel: `Send ${name}` }, 'Send');
  // The seat's own check says more than the browser's.
  const form = element(
    'form',
    { ariaLabel: name, noValidate: true },
    element('div', { className: 'title' }, element('h2', {}, name), choices ? '' : send),
    choices ? element('div', { className: 'choices' }, ...buttons) : editor.node,
    outcome,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const payload = choices ? { [only as string]: (event.submitter as HTMLButtonElement).value } : editor.read();
      const result = await seat.send(name, payload);
      say(outcome, result.ok ? 'Accepted' : `Rejected: ${result.reason}`, !result.ok);
    } catch (error) {
      say(outcome, `Not sent: ${(error as Error).message}`, true);
    }
  };
  return form;
}

/** While they are held, the controls go to `step` in every tick, like keys kept down. A change holds them. */
function controlsForm(seat: Seat, fields: Fields, tickMs: number): HTMLFormElement {
  const editor = fieldsEditor(fields);
  const hold = element('input', { type: 'checkbox' });
  const outcome = element('p', { className: 'outcome', role: 'status' });
  const form = element(
    'form',
    { ariaLabel: 'Controls', noValidate: true, onsubmit: (event) => event.preventDefault() },
    element('div', { className: 'title' }, element('h2', {}, 'Controls'), element('label', {}, hold, 'Hold')),
    editor.node,
    outcome,
  );
  editor.node.oninput = () => (hold.checked = true);
  const sending = setInterval(() => {
    if (!form.isConnected) return clearInterval(sending);
    let fault = '';
    try {
      if (hold.checked) seat.control(editor.read());
    } catch (error) {
      fault = `Not sent: ${(error as Error).message}`;
    }
    if (fault !== outcome.textContent) say(outcome, fault, true);
  }, tickMs / 2);
  return form;
}

/** Returns a function that shows the forms of the seat's schema. One whose fields are as before keeps what it holds. */
export function formsIn(home: HTMLFieldSetElement, seat: Seat): () => void {
  let forms = new Map<string, HTMLFormElement>();
  // A world that pauses for an upgrade must not take the focus from a field.
  const enable = (): boolean => (home.disabled = !seat.player);
  enable();
  seat.onStatus(enable);

  return () => {
    const { controls, inputs, tickMs = 0 } = seat.schema;
    const before = forms;
    forms = new Map();
    const keep = (make: () => HTMLFormElement, ...shape: unknown[]): void => {
      const key = JSON.stringify(shape);
      forms.set(key, before.get(key) ?? make());
    };
    if (controls) keep(() => controlsForm(seat, controls, tickMs), tickMs, controls);
    for (const [name, fields] of Object.entries(inputs)) keep(() => inputForm(seat, name, fields), name, fields);
    home.replaceChildren(...forms.values());
  };
}
