import { linesOf, type SourceLocation } from './source-location.js';

// Finds where an author wrote a nested key, such as `tables.rows.n`. It follows the brackets of one call, so the same
// words elsewhere are never taken for the key. It does not follow variables or spreads: such a key has no place.

const TOKEN = new RegExp(
  [
    /\/\/.*|\/\*[\s\S]*?\*\//,
    /'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`/,
    // A slash begins a regular expression where no value comes before it.
    /\/(?<=(?:[(,=:[!&|?{;>]|return)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//,
    /[\p{L}\p{N}_$]+|\S/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const NAME = /^['"\p{L}\p{N}_$]/u;

interface Token extends SourceLocation {
  readonly text: string;
}

interface Key {
  /** The keys around it and its own, with dots between them. */
  readonly path: string;
  readonly location: SourceLocation;
  /** The first token of its value. */
  readonly value: string | undefined;
}

function tokensOf(file: string): Token[] {
  const source = linesOf(file).join('\n');
  const tokens: Token[] = [];
  let [line, lineStart, lineEnd] = [1, 0, source.indexOf('\n')];
  for (const { 0: text, index } of source.matchAll(TOKEN)) {
    for (; lineEnd >= 0 && lineEnd < index; line++)
      [lineStart, lineEnd] = [lineEnd + 1, source.indexOf('\n', lineEnd + 1)];
    if (!/^\/[/*]/.test(text)) tokens.push({ text, file, line, column: index - lineStart + 1 });
  }
  return tokens;
}

const unquoted = (text: string): string => text.replace(/^['"`]|['"`]$/g, '');

/** The keys in the arguments of the first call from the token at `start` on. */
function keysInCall(tokens: readonly Token[], start: number): Key[] {
  const keys: Key[] = [];
  /** The brackets that are open, each with the key whose value is being read. */
  const open: { bracket: string; key?: string }[] = [];
  for (let i = start; i < tokens.length; i++) {
    const { text, ...location } = tokens[i];
    const inner = open.at(-1);
    if (!inner && text !== '(') continue;
    if ('([{'.includes(text)) open.push({ bracket: text });
    else if (')]}'.includes(text)) {
      open.pop();
      if (!open.length) break;
    } else if (inner?.bracket !== '{') continue;
    else if (text === ',') inner.key = undefined;
    else if (NAME.test(text) && /^([{,*]|async)$/.test(tokens[i - 1].text) && ':(,}'.includes(tokens[i + 1]?.text)) {
      if (inner.key !== undefined) continue;
      inner.key = unquoted(text);
      keys.push({ path: open.flatMap(({ key }) => key ?? []).join('.'), location, value: tokens[i + 2]?.text });
    }
  }
  return keys;
}

/** The innermost key of `path` that is written just once, if that is at least `least` keys deep. */
function find(keys: readonly Key[], path: string, least: number): SourceLocation | undefined {
  const names = path.match(/[^.[\]]+/g) ?? [];
  for (let depth = names.length; depth >= least; depth--) {
    const found = keys.filter((key) => key.path === names.slice(0, depth).join('.'));
    if (found.length === 1) return found[0].location;
  }
  return undefined;
}

/** Where the call that a stack names is handed this key, or else the nearest key around it. */
export function locationInCall(path: string, { file, line, column }: SourceLocation): SourceLocation | undefined {
  const tokens = tokensOf(file);
  const start = tokens.findIndex((token) => token.line === line && token.column >= column);
  return start < 0 ? undefined : find(keysInCall(tokens, start), path, 1);
}

/** The keys of each `defineGame` in these files. */
const definitionsIn = (files: readonly string[]): Key[][] =>
  files
    .map(tokensOf)
    .flatMap((tokens) =>
      tokens.flatMap(({ text }, i) =>
        text === 'defineGame' && tokens[i + 1]?.text === '(' ? [keysInCall(tokens, i)] : [],
      ),
    );

const idIn = (keys: readonly Key[], game: string): Key | undefined =>
  keys.find(({ path, value = '' }) => path === 'id' && unquoted(value) === game);

/** Where a `defineGame` in one of these files writes this id out. */
export const locationOfId = (game: string, files: readonly string[]): SourceLocation | undefined =>
  idIn(definitionsIn(files).flat(), game)?.location;

/** Where a game's `defineGame`, in one of these files, declares a field such as `runners.name` or `globals.round`. */
export function locationOfField(game: string, field: string, files: readonly string[]): SourceLocation | undefined {
  const definitions = definitionsIn(files);
  const named = definitions.filter((keys) => idIn(keys, game));
  const [keys, ...others] = named.length ? named : definitions;
  // One whose id is written out is another game's.
  const isOthers = !named.length && keys?.some(({ path, value = '' }) => path === 'id' && value !== unquoted(value));
  if (!keys || others.length || isOthers) return undefined;
  return find(keys, `tables.${field}`, 3) ?? find(keys, field, 2);
}
