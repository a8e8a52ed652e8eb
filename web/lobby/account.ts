import type { Session, TickwellError } from 'tickwell/client';
import { element, find } from '../element.js';
import { icon } from '../icons.js';
import { flash } from '../notices.js';
import { guestMarkOf } from '../ranking.js';
import './account.css';

const dialog = find<HTMLDialogElement>('#account-dialog');
const problem = find('#problem');

/** Runs a command with a form's fields. The dialog then closes with the `news`, or says what went wrong. */
function onSubmit(selector: string, news: string, command: (fields: Record<string, string>) => Promise<unknown>): void {
  const form = find<HTMLFormElement>(selector);
  const button = find<HTMLButtonElement>(`${selector} button`);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    problem.textContent = '';
    try {
      await command(Object.fromEntries(new FormData(form)) as Record<string, string>);
      dialog.close();
      flash(news, 'good');
    } catch (error) {
      const { code, message } = error as TickwellError;
      const wrong = form.id === 'credentials' ? 'The name or the password is wrong' : 'The password is wrong';
      problem.textContent = code === 'authentication-failed' ? wrong : message;
      button.before(problem);
    } finally {
      button.ariaBusy = null;
    }
  };
}

function standingOf({ account }: Session, isRegistering: boolean): string {
  if (!account) return 'You can play without one. An account takes your scores to any device.';
  if (!account.guest) return account.admin ? 'You are signed in as an admin.' : 'You are signed in.';
  return isRegistering
    ? 'You are a guest. Register to keep your scores under a name that is yours alone.'
    : 'You are a guest. Your scores and seats as a guest do not move to an account that you already have.';
}

/** Adds the button that says who the visitor is, and the dialog in which they change that. */
export function addAccount(session: Session): void {
  const button = find('#account');
  const mode = find<HTMLFormElement>('#credentials').elements.namedItem('mode') as RadioNodeList;
  const nameField = find<HTMLInputElement>('#credentials [name=username]');

  function show(): void {
    const { account } = session;
    const isMember = account?.guest === false;
    const isRegistering = mode.value === 'register';
    button.replaceChildren(icon('person'), element('bdi', {}, account?.name ?? 'Sign in'));
    button.hidden = false;
    find('#admin').hidden = !account?.admin;
    find('#who').textContent = account?.name ?? 'Your account';
    find('#standing').textContent = standingOf(session, isRegistering);
    find('#credentials').hidden = isMember;
    // As a default, a guest's chosen name never replaces one that has been typed.
    nameField.defaultValue = isRegistering && account && guestMarkOf(account) ? account.name : '';
    find('#credentials button').textContent = isRegistering ? 'Register' : 'Sign in';
    find<HTMLInputElement>('#credentials [type=password]').autocomplete = isRegistering
      ? 'new-password'
      : 'current-password';
    for (const part of ['#sign-outs', '#changing', '#delete-proof']) find(part).hidden = !isMember;
    find('#deleting').hidden = !account;
    problem.textContent = '';
  }

  show();
  session.onAccount(show);
  find('#credentials fieldset').onchange = show;
  button.onclick = () => {
    mode.value = session.account?.guest ? 'register' : 'signIn';
    show();
    dialog.showModal();
    if (session.account?.guest !== false) nameField.focus();
  };
  find('#close').append(icon('close'));
  find('#close').onclick = () => dialog.close();
  // No password stays in the page.
  dialog.onclose = () => {
    if (dialog.open) return;
    for (const form of dialog.querySelectorAll('form')) form.reset();
    for (const details of dialog.querySelectorAll('details')) details.open = false;
  };

  onSubmit('#credentials', 'You are signed in', ({ mode, username, password }) =>
    mode === 'register' ? session.register(username, password) : session.signIn(username, password),
  );
  onSubmit('#sign-out', 'You are signed out', () => session.signOut());
  onSubmit('#sign-out-everywhere', 'You are signed out everywhere', () => session.signOut({ everywhere: true }));
  onSubmit(
    '#change-password',
    'Your password is changed, and other devices are signed out',
    ({ password, newPassword }) => session.changePassword(password, newPassword),
  );
  onSubmit('#delete-account', 'Your account is deleted', ({ password }) => session.deleteAccount(password));
}
