import type { ChatMessage } from 'tickwell/client';
import { element } from '../element.js';
import { colour, hueOf } from '../paint.js';

const MAX_LINES = 60;

export interface PartyChat {
  readonly box: HTMLElement;
  add(message: ChatMessage): void;
  showLatest(): void;
  clear(): void;
}

/** The lines of a party's chat, and a field for the next. `say` tells whether the text was sent. */
export function partyChat(say: (text: string) => Promise<boolean>): PartyChat {
  const lines = element('ol', { role: 'log' });
  const field = element('input', { ariaLabel: 'Say to your party', placeholder: 'Say to your party', dir: 'auto' });
  Object.assign(field, { autocomplete: 'off', enterKeyHint: 'send' });
  const form = element('form', {}, field, element('button', { ariaLabel: 'Send to your party' }, 'Send'));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = field.value;
    field.value = '';
    if (text.trim() && !(await say(text))) field.value ||= text;
  };
  const showLatest = (): void => void (lines.scrollTop = lines.scrollHeight);
  return {
    box: element('div', { id: 'party-chat' }, lines, form),
    add({ from, text }) {
      const name = element('bdi', { className: 'from' }, from.name);
      name.style.color = colour(hueOf(from.id), 72);
      const isAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 30;
      lines.append(element('li', {}, name, ' ', element('bdi', {}, text)));
      if (lines.children.length > MAX_LINES) lines.firstElementChild?.remove();
      if (isAtEnd) showLatest();
    },
    showLatest,
    clear: () => lines.replaceChildren(),
  };
}
