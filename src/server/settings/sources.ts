import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { nearest } from '../../game/checks/mistakes.js';
import { fileKeyOf, flagOf, type NameOf, type Setting, type SettingGroup, valueIn, variableOf } from './define.js';
import { SETTINGS, StartError } from './settings.js';

const PREFIX = 'TICKWELL_';
const CONFIG_VARIABLE = `${PREFIX}CONFIG`;
const TABLE: SettingGroup = SETTINGS;
const KEYS = Object.keys(TABLE);
const VARIABLES = [
  CONFIG_VARIABLE,
  ...KEYS.map(variableOf),
  ...KEYS.filter((key) => TABLE[key].secret).map((key) => `${variableOf(key)}_FILE`),
];

type Variables = Readonly<Record<string, string | undefined>>;
/** The flags that were given, by key. */
export type Flags = Readonly<Record<string, string | boolean | undefined>>;

/** One source's value for a setting, and what it is called there. */
interface Given {
  readonly name: string;
  readonly value: unknown;
}

export interface Gathered {
  /** The values by key, still unchecked. */
  readonly values: Record<string, unknown>;
  readonly nameOf: NameOf;
  readonly warnings: readonly string[];
}

/** `shown` is what a fault calls the file. */
function textOf(path: string, shown: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'Save it as UTF-8' : message.split(',')[0];
    throw new StartError(`Cannot read ${shown}. ${why}`);
  }
}

function tomlIn(path: string, namedBy: string): Record<string, unknown> {
  try {
    return parse(textOf(path, `the file "${path}" that ${namedBy} names`));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const fault = error.message.split('\n')[0].replace('Invalid TOML document: ', '');
    throw new StartError(
      `${path}:${error.line}:${error.column} is not TOML: ${fault}. Write lines like host = "::" and port = 9999`,
    );
  }
}

function fileValue(setting: Setting, value: unknown, folder: string): unknown {
  const read = typeof value === 'string' ? valueIn(setting, value) : value;
  const placed = (item: unknown): unknown =>
    setting.within && item && typeof item === 'string' ? setting.within(folder, item) : item;
  return Array.isArray(read) ? read.map(placed) : placed(read);
}

function readConfig(path: string, namedBy: string): Map<string, Given> {
  const entries = Object.entries(tomlIn(path, namedBy)).map(([fileKey, value]): [string, Given] => {
    const name = `${fileKey} in ${path}`;
    const key = KEYS.find((known) => fileKeyOf(known) === fileKey);
    if (key) return [key, { name, value: fileValue(TABLE[key], value, dirname(path)) }];
    if (typeof value === 'object' && !Array.isArray(value))
      throw new StartError(`[${fileKey}] in ${path} is a section, and the file has none. Write each key as its flag`);
    const meant = nearest(fileKey.replace(/^-*(TICKWELL_|no-)?/, '').replaceAll('_', '-'), KEYS.map(fileKeyOf));
    const fix = meant ? `Did you mean ${meant}?` : '"tickwell serve --help-all" lists them';
    throw new StartError(`${name} is not a setting. ${fix}`);
  });
  return new Map(entries);
}

/** A variable that is like no setting may be someone else's, as those are that Kubernetes makes for a service. */
function strayVariables(variables: Variables): string[] {
  const strays = Object.keys(variables).filter((name) => name.startsWith(PREFIX) && !VARIABLES.includes(name));
  return strays.map((name) => {
    const bare = (variable: string): string => variable.slice(PREFIX.length);
    const known = VARIABLES.map(bare);
    const meant = nearest(bare(name), known) ?? nearest(bare(name).replace(/^NO_|_FILE$/, ''), known);
    if (meant) throw new StartError(`The variable ${name} is not a setting. Did you mean ${PREFIX}${meant}?`);
    return `The variable ${name} is not a setting, and is ignored`;
  });
}

function fromVariable(key: string, variables: Variables): Given | undefined {
  const name = variableOf(key);
  const [text, file] = [variables[name], TABLE[key].secret && variables[`${name}_FILE`]];
  if (file === undefined) return text === undefined ? undefined : { name, value: valueIn(TABLE[key], text) };
  if (text !== undefined) throw new StartError(`Set ${name} or ${name}_FILE, but not both`);
  // The path is not shown, since it may be the secret itself, given by mistake.
  const shown = `the file that ${name}_FILE names`;
  return { name: `The text of ${shown}`, value: valueIn(TABLE[key], textOf(file, shown)) };
}

function fromFlag(key: string, flags: Flags): Given | undefined {
  const flag = flags[key];
  if (flag === undefined) return undefined;
  return { name: flagOf(key), value: typeof flag === 'string' ? valueIn(TABLE[key], flag) : flag };
}

/** Finds each of a group's settings in the flags, or else the variables, or else the file that either names as `config`. */
export function gatherSettings(group: SettingGroup, flags: Flags, variables: Variables): Gathered {
  const warnings = strayVariables(variables);
  const path = (flags.config as string | undefined) ?? variables[CONFIG_VARIABLE];
  const file = path === undefined ? undefined : readConfig(path, 'config' in flags ? '--config' : CONFIG_VARIABLE);
  const found = new Map(
    Object.keys(group).flatMap((key) => {
      const given = fromFlag(key, flags) ?? fromVariable(key, variables) ?? file?.get(key);
      return given ? [[key, given] as const] : [];
    }),
  );
  return {
    values: Object.fromEntries(Array.from(found, ([key, { value }]) => [key, value])),
    nameOf: (key) => found.get(key)?.name ?? flagOf(key),
    warnings,
  };
}
