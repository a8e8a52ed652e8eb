import { printable } from '../../server/log/console-log.js';
import { askPassword } from '../terminal/password.js';

const MAX_PIPED = 4096;

async function firstLine(): Promise<string> {
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk;
    if (text.includes('\n') || text.length > MAX_PIPED) break;
  }
  const [line] = text.replace(/^\ufeff/, '').split(/\r?\n/);
  if (line) return line;
  throw new Error('No password was given. Run this in a terminal, or pipe the password in');
}

/** Asks twice on a terminal, and otherwise reads one line. A command line would show it to every user of the machine. */
export async function newPassword(name: string): Promise<string> {
  if (!process.stdin.isTTY) return firstLine();
  const password = await askPassword(printable(name));
  const again = password === undefined ? undefined : await askPassword(`${printable(name)}, again`);
  if (again === undefined) throw new Error('Nothing was changed');
  if (again !== password) throw new Error('The two passwords differ. Nothing was changed');
  return again;
}
