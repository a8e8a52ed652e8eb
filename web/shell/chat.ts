import type { AccountInfo, ChatMessage, Seat, Session } from 'tickwell/client';
import { element } from '../element.js';
import { onKey } from '../keys.js';
import { flashError, showAnnouncement } from '../notices.js';
import { colour, hueOf } from '../paint.js';
import { barButton } from './panel.js';
import './chat.css';

const MAX_LINES = 60;
/** Whom an admin's announcement is from. */
const NO_ACCOUNT = 0;

/** Adds the world's chat. While it is closed, new lines show for a moment over the game. */
export function addChat(bar: HTMLElement, session: Session, seat: Seat): void {
  const lines = element('ol', { role: 'log' });
  const muted = element('div', { className: 'muted' });
  const field = element('input', { ariaLabel: 'Message', placeholder: 'Say something', dir: 'auto' });
  Object.assign(field, { autocomplete: 'off', enterKeyHint: 'send' });
  const form = element('form', {}, field, element('button', {}, 'Send'));
  const chat = element('section', { id: 'chat', ariaLabel: 'Chat' }, lines, muted, form);
  const button = Object.assign(barButton('chat', 'Chat'), { ariaExpanded: 'false' });

  async function showMuted(): Promise<void> {
    const unmuter = (account: AccountInfo): Node =>
      element('button', { onclick: () => mute(account, false) }, 'Unmute', element('bdi', {}, account.name));
    muted.replaceChildren(...(await session.muted()).map(unmuter));
  }

  function mute({ id }: AccountInfo, isMuted: boolean): void {
    const clear = (): void => {
      for (const line of lines.querySelectorAll(`[data-from="${id}"]`)) line.remove();
    };
    session.mute(id, isMuted).then(clear).then(showMuted).catch(flashError);
  }

  function setOpen(isOpen: boolean): void {
    chat.classList.toggle('open', isOpen);
    button.ariaExpanded = String(isOpen);
    button.classList.remove('unread');
    lines.scrollTop = lines.scrollHeight;
    if (!isOpen) return field.blur();
    field.focus();
    showMuted().catch(flashError);
  }

  function hear({ from, text }: ChatMessage): void {
    const name = element('bdi', { className: 'from' }, from.name);
    name.style.color = from.id === NO_ACCOUNT ? '' : colour(hueOf(from.id), 72);
    const line = element('li', { className: 'fresh' }, element('p', {}, name, ' ', element('bdi', {}, text)));
    line.dataset.from = String(from.id);
    line.onanimationend = line.onanimationcancel = () => line.classList.remove('fresh');
    if (from.id === NO_ACCOUNT) {
      // While the chat is closed, the notice alone shows it.
      line.className = 'announced';
      showAnnouncement(text);
    } else if (from.id !== session.account?.id) {
      const properties = { className: 'quiet', ariaLabel: `Mute ${from.name}`, onclick: () => mute(from, true) };
      line.append(element('button', properties, 'Mute'));
    }
    const isAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 30;
    lines.append(line);
    if (lines.children.length > MAX_LINES) lines.firstElementChild?.remove();
    if (isAtEnd) lines.scrollTop = lines.scrollHeight;
    button.classList.toggle('unread', !chat.classList.contains('open'));
  }

  seat.onChat(hear);
  button.onclick = () => setOpen(!chat.classList.contains('open'));
  chat.addEventListener('keydown', ({ key }) => key === 'Escape' && setOpen(false));
  onKey((event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    setOpen(true);
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = field.value;
    if (!text.trim()) return setOpen(false);
    field.value = '';
    seat.say(text).catch((error) => {
      field.value ||= text;
      flashError(error);
    });
  };
  bar.append(button, chat);
}
