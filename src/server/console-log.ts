import type { Log } from '../wire/log.js';

/** Shows control characters as escapes, so that users' text can neither start a line nor drive the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** A message on one line, and its detail indented beneath. */
export function withDetail(message: string, detail?: string): string {
  const lines =
    detail?.split('\n').filter((line) => !/node:internal|[\\/]dist[\\/](host|game|wire)[\\/]/.test(line)) ?? [];
  return [message, ...lines].map(printable).join('\n  ');
}

export const consoleLog: Log = {
  info: (message) => console.log(printable(message)),
  warn: (message) => console.log(`Warning: ${printable(message)}`),
  error: (message, detail) => console.error(`Error: ${withDetail(message, detail)}`),
};
