const MAX_LENGTH = 500;

const isPlain = (value: unknown): boolean =>
  value === undefined || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

/** The data of a kept seat's note, as the JSON in which it is kept. */
export function noteDataText(data: unknown): string | undefined {
  if (data === undefined) return undefined;
  if (!data || typeof data !== 'object' || Array.isArray(data) || !Object.values(data).every(isPlain))
    throw new TypeError("A note's data must be an object whose values are text, numbers or booleans");
  const text = JSON.stringify(data);
  if (text.length <= MAX_LENGTH) return text;
  throw new RangeError(`A note's data takes ${text.length} characters as JSON, and the limit is ${MAX_LENGTH}`);
}
