import { LobbyError } from './errors.js';

// The text protocol splits a line at whitespace and `;`, and writes a space as `_`. So that every account can sign in
// there, `_` and a space are the same character in names and passwords, and nothing else that splits a line is allowed.

const MAX_NAME = 32;
const MAX_PASSWORD = 128;
const UNTYPABLE = /[;\p{Cc}]|[^\S ]/u;
/** Every byte that is not UTF-8 is read as U+FFFD, so any such password would match any other of its length. */
const MISENCODED = /[\ufffd\p{Cs}]/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

export function plainPassword(password: string): string {
  return password.normalize('NFC').replaceAll('_', ' ');
}

export function plainName(name: string): string {
  return plainPassword(name).trim();
}

/** The same for names that differ only in case, Unicode form, spacing or invisible characters. */
export function nameKey(name: string): string {
  const visible = name.normalize('NFKC').replace(INVISIBLE, '');
  return visible
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .normalize('NFKC')
    .replace(/[\s_]+/g, ' ')
    .trim();
}

export const guestName = (id: number): string => `Guest ${id}`;

/** Throws unless a new account may have this plain name and password. */
export function checkCredentials(name: string, password: string): void {
  const demand = (holds: boolean, message: string): void => {
    if (!holds) throw new LobbyError('invalid-credentials', message);
  };
  demand(nameKey(name) !== '', 'Name is empty');
  demand(!MISENCODED.test(name), 'Name is not valid UTF-8');
  demand([...name].length <= MAX_NAME, `Name is longer than ${MAX_NAME} characters`);
  demand(!UNTYPABLE.test(name) && !/\p{Bidi_Control}/u.test(name), 'Name has a semicolon or a control character');
  demand(!/^guest \d+$/.test(nameKey(name)), 'Name is kept for guests');
  demand(password !== '', 'Password is empty');
  demand(!MISENCODED.test(password), 'Password is not valid UTF-8');
  demand([...password].length <= MAX_PASSWORD, `Password is longer than ${MAX_PASSWORD} characters`);
  demand(!UNTYPABLE.test(password), 'Password has a semicolon or a control character');
}
