import type { z } from 'zod';

type Issue = z.core.$ZodRawIssue;

const NOUNS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function bound(side: string, limit: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return unit ? `must have at ${side} ${limit} ${unit}${limit === 1 ? '' : 's'}` : `must be at ${side} ${limit}`;
}

function wording(issue: Issue): string {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${NOUNS[issue.expected] ?? issue.expected}`;
    case 'too_small':
      return bound('least', issue.minimum, issue.origin);
    case 'too_big':
      return bound('most', issue.maximum, issue.origin);
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`;
    case 'unrecognized_keys':
      return `cannot have ${JSON.stringify(issue.keys[0])}`;
    default:
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(', ')}` : 'is not valid';
  }
}

/** Checks a value. If it does not fit, `fail` gets the first fault: where it is, and the rest of a sentence about it. */
export function parseOr<Shape>(
  schema: z.ZodType<Shape>,
  given: unknown,
  fail: (where: string, fault: string) => Error,
): Shape {
  const { data, error } = schema.safeParse(given, { error: wording });
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw fail(path.join('.'), message);
}
