import type { Log } from '../../base/log.js';

/** Shows control characters as escapes, so that users' text can neither start a line nor drive the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** The lines of a stack trace, without the frames of Node and of the engine. */
function authorsLines(detail: string | undefined): string[] {
  return (
    detail
      ?.split('\n')
      .filter((line) => !/[ (]node:[\w/]+:\d|[\\/]dist[\\/](base|cli|game|host|wire|world)[\\/]/.test(line)) ?? []
  );
}

/** A message on one line, and its detail indented beneath. */
export function withDetail(message: string, detail?: string): string {
  return [message, ...authorsLines(detail)].map(printable).join('\n  ');
}

/** A message on one line, with only the place in the game's code that its detail starts from. */
export function withLocation(message: string, detail?: string): string {
  const [place] = authorsLines(detail).flatMap((line) => /^\s+at (?:.*? \()?(.+:\d+:\d+)\)?$/.exec(line)?.[1] ?? []);
  return `${message.replace(/\s*\n\s*/g, ' ')}${place ? ` (at ${place})` : ''}`;
}

export const consoleLog: Log = {
  info: (message) => console.log(printable(message)),
  warn: (message) => console.log(`Warning: ${printable(message)}`),
  error: (message, detail) => console.error(`Error: ${withDetail(message, detail)}`),
};
