import { nameKey } from './credential-forms.js';

const LEAST_LENGTH = 12;
/** How many characters must be left once all that a guesser tries first is taken out. */
const LEAST_UNGUESSED = 8;
const RUN_LENGTH = 4;
const COMMON = /p[a@]ssw[o0]rd|admin(istrator)?|tickwell|letmein|welcome|changeme|secret|iloveyou|(19|20)\d\d/g;
const ORDERS = ['01234567890', 'abcdefghijklmnopqrstuvwxyz', 'qwertyuiopasdfghjklzxcvbnm', '1qaz2wsx3edc4rfv5tgb'];
const RUNS = ORDERS.flatMap((order) => [order, [...order].reverse().join('')]).join('\n');

/** Leaves only the first character of each run, such as `1234` or `qwerty`. */
function withoutRuns(text: string): string {
  let kept = '';
  for (let start = 0, end = 1; start < text.length; end = start + 1) {
    while (end < text.length && RUNS.includes(text.slice(start, end + 1))) end++;
    kept += text[start];
    start = end - start >= RUN_LENGTH ? end : start + 1;
  }
  return kept;
}

/** Says why a password is easy to guess, if it plainly is. One that passes may still be weak. */
export function weaknessOf(password: string, name: string): string | undefined {
  if ([...password.normalize('NFC')].length < LEAST_LENGTH) return `it has fewer than ${LEAST_LENGTH} characters`;
  const withoutWords = nameKey(password).replace(COMMON, '*').replaceAll(nameKey(name), '*');
  const unguessed = withoutRuns(withoutWords).replace(/(.+?)\1+/gu, '$1');
  if ([...unguessed].length >= LEAST_UNGUESSED) return undefined;
  return "it is mostly the account's name, common words, repeats or runs such as 1234";
}
