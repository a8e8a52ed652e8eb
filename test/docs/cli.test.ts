import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { program } from '../../src/cli/program.js';
import { flagOf } from '../../src/server/settings/define.js';
import { LIMIT_SETTINGS } from '../../src/server/settings/limits.js';
import { SETTINGS } from '../../src/server/settings/settings.js';
import { readPage } from '../support/manual.js';

const page = readPage('docs/reference/cli.md');
const byHeading = (text: string, heading: RegExp) =>
  new Map(text.split(heading).map((section) => [section.split('\n')[0], section]));
const sections = byHeading(page, /^## /m);

/** The page of limits has their flags, and a test of its own. */
const LIMITS = Object.keys(LIMIT_SETTINGS).filter((key) => LIMIT_SETTINGS[key].takes);
const shownOptions = ({ options }: Command) =>
  options.filter(({ hidden, long }) => !hidden && !LIMITS.map(flagOf).includes(long));

const leavesOf = (command: Command, name: string): [string, Command][] =>
  command.commands.length
    ? command.commands.flatMap((inner) => leavesOf(inner, `${name} ${inner.name()}`))
    : [[name, command]];
const commands = leavesOf(program, 'tickwell');

/** The defaults in the tables of a part of the page, by argument or flag. */
function rowsIn(text: string) {
  const rows = text.matchAll(/^\| `([-<[][^`]*)` *\|([^|]*)\|/gm);
  return Object.fromEntries(Array.from(rows, ([, usage, given]) => [usage, given.trim().replaceAll('`', '')]));
}

/** A command's own rows, and those that its section refers to. */
function documented(name: string) {
  const section = sections.get(name);
  const storage = section.includes('(#storage-flags)') && rowsIn(sections.get('Storage flags'));
  if (name !== 'tickwell dev') return { ...rowsIn(section), ...storage };
  const rows = { ...documented('tickwell serve'), ...rowsIn(section) };
  for (const [, flag, value] of section.matchAll(/`(--[\w-]+)`\sis\s`?(\w+)/g))
    rows[Object.keys(rows).find((usage) => usage.startsWith(`${flag} `))] = value;
  return rows;
}

test('the page lists every command, and has a section for each', () => {
  const names = commands.map(([name]) => name);
  expect([...sections.keys()].filter((heading) => heading.startsWith('tickwell'))).toEqual(names);
  expect(Array.from(page.matchAll(/^\| \[`(.+?)`\]/gm), ([, name]) => `tickwell ${name}`)).toEqual(names);
});

test.for(commands)('%s has the arguments, flags and defaults that the page gives', ([name, command]) => {
  const rows = documented(name);
  const usages = command.registeredArguments.map((argument) => {
    const word = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${word}>` : `[${word}]`;
  });
  const options = shownOptions(command);
  expect(Object.keys(rows).sort()).toEqual([...usages, ...options.map(({ flags }) => flags)].sort());
  for (const { flags, long, defaultValue } of options) {
    const dependsOnMachine = long === '--hosts' || (long === '--gateways' && name === 'tickwell serve');
    if (defaultValue !== undefined && !dependsOnMachine) expect(rows[flags], flags).toBe(String(defaultValue));
  }
});

test('the flags of serve are in the groups and the order of its help', () => {
  const groups = [...byHeading(sections.get('tickwell serve'), /^### /m)].slice(1);
  const options = shownOptions(new Map(commands).get('tickwell serve'));
  expect(groups.flatMap(([heading, text]) => Object.keys(rowsIn(text)).map((flags) => `${heading}: ${flags}`))).toEqual(
    options.flatMap(({ helpGroupHeading, flags, long }) =>
      ['--config', '--help-all'].includes(long) ? [] : `${helpGroupHeading} ${flags}`,
    ),
  );
});

test("the server's reference names each setting in its group", () => {
  const rows = readPage('docs/reference/server.md').matchAll(
    /^\| \[(.+)\]\(cli\.md#[\w-]+\) +\| ((?:`\w+`(?:, )?)+)/gm,
  );
  const named = [...rows].flatMap(([, heading, keys]) => keys.match(/\w+/g).map((key) => `${heading}: ${key}`));
  expect(named).toEqual(
    Object.entries(SETTINGS).flatMap(([key, { heading }]) => (LIMITS.includes(key) ? [] : `${heading}: ${key}`)),
  );
});
