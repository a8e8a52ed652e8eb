/** Throws unless `holds`, with a message that names the game, the place and the fix. */
export type Ensure = (holds: unknown, where: string, fix: string) => void;
export type Loose = Record<string, unknown>;

export function ensureFor(game: unknown): Ensure {
  const name = game === undefined ? '(unnamed)' : JSON.stringify(game);
  return (holds, where, fix) => {
    if (!holds) throw new Error(`Game ${name}: ${where} ${fix}`);
  };
}

export const isPositive = (value: unknown): boolean => Number.isFinite(value) && (value as number) > 0;
export const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) > 0;

/** Whether this was written with braces: it is no list, function, field or table. */
export const isBraced = (value: unknown): value is Loose =>
  typeof value === 'object' &&
  value !== null &&
  !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype);

/** The fewest letters to add, drop or change to make one word of another. */
function distance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + +(from[i] !== to[j])));
    row = next;
  }
  return row[to.length];
}

/** The known name that a word is probably a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const far = (name: string): number => distance(word.toLowerCase(), name.toLowerCase());
  return known.filter((name) => far(name) <= (word.length > 3 ? 2 : 1)).sort((a, b) => far(a) - far(b))[0];
}

/** `known` has spaces between its keys. `fixes` are for keys that people write in the wrong place, or out of habit. */
export function requireKnownKeys(
  ensure: Ensure,
  object: object,
  known: string,
  prefix = '',
  fixes: ReadonlyMap<string, string> = new Map(),
): void {
  const keys = known.split(' ');
  for (const key of Object.keys(object).filter((given) => !keys.includes(given))) {
    const meant = nearest(key, keys);
    const fix = fixes.get(key) ?? (meant ? `Did you mean ${meant}?` : `Use one of: ${keys.join(', ')}`);
    ensure(false, prefix + key, `is not known. ${fix}`);
  }
}

/** Requires an object of only these keys, if there is any value. `example` shows one. */
export function requireShape(ensure: Ensure, value: unknown, where: string, example: string, known?: string): void {
  ensure(value === undefined || isBraced(value), where, `must be an object, as in ${example}`);
  if (known) requireKnownKeys(ensure, value ?? {}, known, `${where}.`);
}
