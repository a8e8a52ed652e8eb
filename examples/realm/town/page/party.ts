import type { ChatMessage, Party, Session } from 'tickwell/client';
import { element, find, onSubmit, write } from './dom.js';
import { notify, reportFailure } from './notices.js';

const MAX_LINES = 50;

function showLine({ from, text }: ChatMessage): void {
  const chat = find('#chat');
  chat.append(element('li', '', element('b', '', `${from.name}: `), text));
  if (chat.childElementCount > MAX_LINES) chat.firstElementChild?.remove();
  chat.scrollTop = chat.scrollHeight;
  if (find('#party').hidden) notify(`${from.name}: ${text}`);
}

export function showParty(session: Session): void {
  const line = find<HTMLInputElement>('#line');
  let current: Party | undefined;
  let stopChat: (() => void) | undefined;

  find('#make-party').onclick = () => reportFailure(session.party());
  find('#leave-party').onclick = () => current && reportFailure(current.leave());
  onSubmit('#join-party', () => reportFailure(session.joinParty(find<HTMLInputElement>('#code').value)));
  onSubmit('#say', () => {
    if (current) reportFailure(current.say(line.value));
    line.value = '';
  });

  session.onParty((party) => {
    if (party !== current) {
      stopChat?.();
      stopChat = party?.onChat(showLine);
      find('#chat').replaceChildren();
      current = party;
    }
    find('#no-party').hidden = !!party;
    find('#in-party').hidden = !party;
    write('#party-code', party?.code ?? '');
    const members = party?.members.map(({ name, connected }, index) =>
      element('li', connected ? '' : 'dim', name, index ? '' : ' (leader)', connected ? '' : ' (away)'),
    );
    find('#members').replaceChildren(...(members ?? []));
  });
}
