import { expect, test } from 'vitest';
import { requestSchema } from '../../src/gateway/sdk/request-schemas.js';
import { readPage } from '../support/manual.js';

test('the wire protocol page lists each command with the arguments that the server takes', () => {
  const page = readPage('docs/reference/wire-protocol.md');
  const namesIn = (cell: string) => [...cell.matchAll(/`(\w+)\??`/g)].map(([, name]) => name);
  const listed = [...page.matchAll(/^\| Command .*\n.*\n((?:\|.*\n)+)/gm)]
    .flatMap(([, rows]) => rows.trim().split('\n'))
    .map((row) => row.split('|'))
    .flatMap(([, commands, args]) => namesIn(commands).map((command) => [command, namesIn(args).sort()]));
  const taken = requestSchema.options.map(({ shape: { command, ...args } }) => [
    command.value,
    Object.keys(args).sort(),
  ]);
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(taken));
});
