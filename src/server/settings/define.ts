import { z } from 'zod';

/**
 * One entry of the table of settings. Its key, such as `httpPort`, gives the flag `--http-port`, the variable
 * `TICKWELL_HTTP_PORT` and the file key `http-port`. The schema holds the default, and decides how text is read.
 */
export interface Setting {
  /** What follows the flag, such as `<port>`. A setting that is true or false has none. */
  readonly takes?: string;
  /** For a setting that is true by default, what `--no-…` does. */
  readonly help: string;
  readonly schema: z.ZodType;
  /** Reads a flag or a variable, where the schema's type does not say enough. What it cannot read it returns as it is. */
  readonly fromText?: (text: string) => unknown;
  /** Makes a path in a config file count from that file's folder. For a list, it is given each item. */
  readonly within?: (folder: string, path: string) => string;
  /** Its value is never shown, and its variable with `_FILE` after it names a file that holds it. */
  readonly secret?: true;
  /** `tickwell serve --help` shows its flag. The others are only in `--help-all`. */
  readonly common?: true;
  /** The part of the help that its flag is in. `underHeading` gives it, and every entry of `SETTINGS` must have one. */
  readonly heading?: string;
}

/** A part of the table. Another module declares its own with `satisfies SettingGroup`, to be spread into `SETTINGS`. */
export type SettingGroup = Readonly<Record<string, Setting>>;

type Headed<Group extends SettingGroup> = { readonly [Key in keyof Group]: Group[Key] & { readonly heading: string } };

export function underHeading<Group extends SettingGroup>(heading: string, group: Group): Headed<Group> {
  const entries = Object.entries(group).map(([key, setting]) => [key, { ...setting, heading }]);
  return Object.fromEntries(entries);
}

export type ValuesOf<Group extends SettingGroup> = z.output<
  z.ZodObject<{ -readonly [Key in keyof Group]: Group[Key]['schema'] }>
>;

/** Says what the user calls a setting. */
export type NameOf = (key: string) => string;

export function whole(min: number, max: number): z.ZodInt {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
}

export const text = z.string().min(1, { error: 'must not be empty' });
export const off = z.boolean().default(false);
export const on = z.boolean().default(true);

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export const fileKeyOf = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
export const flagOf = (key: string): string => `--${fileKeyOf(key)}`;
export const variableOf = (key: string): string => `TICKWELL_${fileKeyOf(key).replaceAll('-', '_').toUpperCase()}`;

function typeOf(schema: z.ZodType): string {
  const { type, innerType, in: input } = schema.def as { type: string; innerType?: z.ZodType; in?: z.ZodType };
  const inner = innerType ?? input;
  return inner ? typeOf(inner) : type;
}

/** The value that a flag or a variable means. Text that means none is left for the schema to refuse. */
export function valueIn({ schema, fromText }: Setting, given: string): unknown {
  const text = given.trim();
  if (fromText) return fromText(text);
  switch (typeOf(schema)) {
    case 'number':
      return /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;
    case 'boolean':
      return /^(true|yes|on|1)$/i.test(text) || (/^(false|no|off|0)$/i.test(text) ? false : text);
    case 'array':
      return commaList(text);
    default:
      return text;
  }
}
