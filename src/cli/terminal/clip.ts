import { printable } from '../../server/log/console-log.js';

/** East Asian wide and full-width characters, and emoji. */
const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{16fe0}-\u{1b2ff}\u{1f200}-\u{1f2ff}\u{20000}-\u{3fffd}]/u;
const COMBINING = /[\p{Mn}\p{Me}\u200b-\u200d]/u;
/** Makes the character before it an emoji, which some terminals widen. */
const AS_EMOJI = '\ufe0f';

function widthOf(character: string): number {
  if (character < '\x7f' || character === AS_EMOJI) return 1;
  if (COMBINING.test(character)) return 0;
  return WIDE.test(character) ? 2 : 1;
}

/** Makes text safe to print, and cuts it to `columns`. Where terminals disagree on a width, the larger counts. */
export function clip(line: string, columns: number): { text: string; width: number } {
  let text = '';
  let width = 0;
  for (const character of printable(line)) {
    const wider = width + widthOf(character);
    if (wider > columns) break;
    text += character;
    width = wider;
  }
  return { text, width };
}

/** Breaks text into lines that fit, between words where it can. */
export function wrap(text: string, columns: number): string[] {
  const lines: string[] = [];
  for (let rest = printable(text).trim(); rest; ) {
    const fitting = clip(rest, columns).text || [...rest][0];
    const space = fitting === rest ? -1 : rest.lastIndexOf(' ', fitting.length);
    const line = space > 0 ? rest.slice(0, space) : fitting;
    lines.push(line);
    rest = rest.slice(line.length).trimStart();
  }
  return lines;
}
