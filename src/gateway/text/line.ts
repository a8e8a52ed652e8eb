import type { Log } from '../../base/log.js';
import { failureOf } from '../../lobby/errors.js';

/** What would end a line or a field, or could drive a terminal. */
const UNSAFE = /[\s;\p{Cc}\p{Bidi_Control}]/gu;

/** A line's tokens as they were typed, so `_` still stands for a space. */
export function tokensOf(line: string): string[] {
  return line.split(/[\s;]+/).filter(Boolean);
}

/** One line of a reply. Whatever a field holds, it stays one field. */
export function line(keyword: string, ...fields: unknown[]): string {
  const rest = fields.map((field) => String(field).replace(UNSAFE, '_')).join(';');
  return fields.length ? `${keyword} ${rest}\n` : `${keyword}\n`;
}

/** Clients rely on this protocol's errors, two of which are worded otherwise on the other wires. */
export function errorLine(error: unknown, log: Log): string {
  const { message } = failureOf(error, log);
  return line(
    'err',
    message.replace(/^Join refused:/, 'Join refused').replace(/^Password has a (?=control)/, '$&semicolon or a '),
  );
}
