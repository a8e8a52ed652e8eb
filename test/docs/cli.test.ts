import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { program } from '../../src/cli/program.js';

const page = readFileSync(packagePath('docs/reference/cli.md'), 'utf8');
const limitFlags = readFileSync(packagePath('docs/reference/limits.md'), 'utf8').match(/(?<=\| `)--[\w-]+/g);
const sections = new Map(page.split(/^## /m).map((section) => [section.split('\n')[0], section]));

const leavesOf = (command: Command, name: string): [string, Command][] =>
  command.commands.length
    ? command.commands.flatMap((inner) => leavesOf(inner, `${name} ${inner.name()}`))
    : [[name, command]];
const commands = leavesOf(program, 'tickwell');

/** The defaults in a command's table, by argument or flag. */
function documented(name: string) {
  const rows = sections
    .get(name)
    .split('###')[0]
    .matchAll(/^\| `([-<[][^`]*)` *\|([^|]*)\|/gm);
  return Object.fromEntries(Array.from(rows, ([, usage, given]) => [usage, given.trim().replaceAll('`', '')]));
}

test('the page lists every command, and has a section for each', () => {
  const names = commands.map(([name]) => name);
  expect([...sections.keys()].slice(1)).toEqual(names);
  expect(Array.from(page.matchAll(/^\| \[`(.+?)`\]/gm), ([, name]) => `tickwell ${name}`)).toEqual(names);
});

test.for(commands)('%s has the arguments, flags and defaults that the page gives', ([name, command]) => {
  const rows = { ...documented(name), ...(name === 'tickwell dev' && documented('tickwell serve')) };
  const usages = command.registeredArguments.map((argument) => {
    const word = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${word}>` : `[${word}]`;
  });
  // The page of limits has their flags, and a test of its own.
  const options = command.options.filter(({ hidden, long }) => !hidden && !limitFlags.includes(long));
  expect(Object.keys(rows).sort()).toEqual([...usages, ...options.map(({ flags }) => flags)].sort());
  for (const { flags, long, defaultValue } of options) {
    const dependsOnMachine = ['--hosts', '--gateways'].includes(long);
    if (defaultValue !== undefined && !dependsOnMachine) expect(rows[flags], flags).toBe(String(defaultValue));
  }
});
