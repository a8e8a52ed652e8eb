import { marked, type Token } from 'marked';

/** A part of a reference page that is about one thing: a section, a row of a table, or a shape such as `{ x, y }`. */
export interface Entry {
  readonly kind: 'section' | 'row' | 'shape';
  /** A section's heading, each piece of code in a row's first cell, or a shape's keys. */
  readonly labels: readonly string[];
  /** Its inline code. A section's includes that of its tables, but not that of its subsections. */
  readonly code: string[];
  /** A section's subsections, rows and shapes. */
  readonly parts: Entry[];
}

export const wordsIn = (code: readonly string[]): string[] => code.join(' ').match(/[\w$]+/g) ?? [];

function codeIn(tokens: Token[]): string[] {
  const code: string[] = [];
  marked.walkTokens(tokens, (token) => void (token.type === 'codespan' && code.push(token.text)));
  return code;
}

function partsOf(token: Token): Entry[] {
  const rows = (token.type === 'table' ? token.rows : []).map((cells): Entry => {
    const code = cells.map(({ tokens }) => codeIn(tokens));
    return { kind: 'row', labels: code[0], code: code.flat(), parts: [] };
  });
  const shapes = (token.type === 'table' ? [] : codeIn([token])).flatMap(
    (code) => code.match(/(?<=\{)[^{}]+(?=\})/g) ?? [],
  );
  return [
    ...rows,
    ...shapes.map(
      (shape): Entry => ({ kind: 'shape', labels: wordsIn([shape.replace(/:[^,]*/g, '')]), code: [], parts: [] }),
    ),
  ];
}

/** A page as one section, with the others nested in it by the levels of their headings. */
export function parseEntries(markdown: string): Entry {
  const page: Entry = { kind: 'section', labels: [], code: [], parts: [] };
  const open = [{ depth: 0, entry: page }];
  for (const token of marked.lexer(markdown)) {
    if (token.type === 'heading') {
      while (open.at(-1).depth >= token.depth) open.pop();
      const entry: Entry = { kind: 'section', labels: [token.text.replaceAll('`', '')], code: [], parts: [] };
      open.at(-1).entry.parts.push(entry);
      open.push({ depth: token.depth, entry });
    }
    open.at(-1).entry.code.push(...codeIn([token]));
    open.at(-1).entry.parts.push(...partsOf(token));
  }
  return page;
}

/** An entry, and all those inside it. */
export const allEntries = (entry: Entry): Entry[] => [entry, ...entry.parts.flatMap(allEntries)];

/** The names that an entry is for. `me.send(name, payload)` is for `me` and `send`, and `World<G>` for `World`. */
export const namesOf = ({ labels }: Entry): string[] =>
  labels.flatMap((label) => label.replace(/[(<].*/, '').split(/\.|, | and /));

/** The most arguments that any signature of a function has in an entry, or -1 if there is no signature. */
export function argumentCount({ code }: Entry, name: string): number {
  const lists = code.flatMap((text) => new RegExp(`\\b${name}\\((.*)\\)$`).exec(text)?.[1] ?? []);
  return Math.max(
    -1,
    ...lists.map(
      (list) =>
        list
          .replace(/\{.*?\}/g, 'object')
          .split(',')
          .filter(Boolean).length,
    ),
  );
}
