import type { Seat } from 'tickwell/client';
import { element } from '../element.js';
import { icon } from '../icons.js';
import { dropPanel } from './panel.js';

const COPIED_MS = 2500;

export const inviteLink = (invite: string): string => new URL(`?invite=${invite}`, location.href).href;

/** A link with a button that copies it. */
export function copyRow(label: string, link: string, action?: string): { row: HTMLElement; copy(): void } {
  const field = element('input', { value: link, readOnly: true, ariaLabel: label, onfocus: () => field.select() });
  const button = element('button', { onclick: copy, ariaLabel: action ?? null }, 'Copy');
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      button.textContent = 'Copied';
      setTimeout(() => (button.textContent = 'Copy'), COPIED_MS);
    } catch {
      // A page on plain HTTP has no clipboard, unless it is on this machine.
      field.focus();
      if (document.execCommand('copy')) button.textContent = 'Copied';
    }
  }
  return { row: element('div', { className: 'copy-row' }, field, button), copy };
}

/** Adds a button that copies the link to this world, and shows the other ways to bring people in. */
export function addInvite(bar: HTMLElement, seat: Seat): void {
  const { entry = 'open' } = seat.schema;
  // No link leads into such a world.
  if (entry === 'server') return;
  const link = inviteLink(seat.invite);
  const watch = copyRow('Link to watch', `${link}&spectate`);
  const isSolo = seat.schema.seats.max === 1;
  const play = copyRow('Link to play', isSolo ? new URL(location.pathname, location.href).href : link);
  const button = element('button', { className: 'primary' }, icon('link'), 'Invite');
  const panel = dropPanel(
    button,
    'invite',
    play.copy,
    element('h2', {}, 'Invite a friend'),
    element('h3', { className: 'caption' }, isSolo ? 'To try it too' : 'To play here with you'),
    play.row,
    element('h3', { className: 'caption' }, 'To watch'),
    watch.row,
  );
  if (entry === 'open')
    panel.append(
      element('a', { className: 'button', href: '?private' }, icon('lock'), 'Start a private world'),
      element('p', { className: 'faint' }, `This is world ${seat.world}. A private one opens only by its link.`),
    );
  bar.append(button, panel);
}
