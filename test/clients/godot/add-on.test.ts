import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../../src/base/package-paths.js';
import { scratchFolder } from '../../support/process/servers.js';
import { builtProject, EXAMPLE } from './programs.js';
import { copyBuiltProject, FAULT, runScript } from './projects.js';

const ADD_ON = join(EXAMPLE, 'addons/tickwell');
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => !name.startsWith('.godot'));
const scriptsIn = (folder: string) => filesIn(folder).filter((name) => name.endsWith('.gd'));

test("the add-on passes its own tests, with every case of the wire protocol's vectors", async () => {
  const { code, output } = await runScript(builtProject(), 'tests', packagePath('docs/reference/wire-vectors.json'));
  expect(output).toMatch(/^\d{3,} passed, 0 failed$/m);
  expect(output).not.toMatch(FAULT);
  expect(code).toBe(0);
});

test('the add-on and the example compile with warnings as errors', async () => {
  const { output } = await runScript(builtProject(), 'compile', 'res://addons', 'res://arena');
  expect(output.trim()).toBe(`${scriptsIn(EXAMPLE).length} compiled, 0 failed`);
});

test('a warning in the add-on fails that check', async () => {
  const project = scratchFolder();
  copyBuiltProject(project);
  const faults = 'func careless(value) -> void:\n\tvar unused := 1\n\tvalue.anything()\n';
  appendFileSync(join(project, 'addons/tickwell/plugin.gd'), `\n\n${faults}`);
  const { code, output } = await runScript(project, 'compile', 'res://addons');
  for (const warning of ['has no static type', 'never used', 'not present on the inferred type'])
    expect(output).toMatch(new RegExp(`${warning}.*Warning treated as error`));
  expect(output).toMatch(/, 1 failed$/m);
  expect(code).toBe(1);
});

test('the folder is whole, and claims no name but its own', () => {
  expect(scriptsIn(EXAMPLE).filter((name) => !filesIn(EXAMPLE).includes(`${name}.uid`))).toEqual([]);
  expect(read(ADD_ON, 'LICENSE')).toBe(read(packagePath('LICENSE')));
  expect(read(ADD_ON, 'plugin.cfg')).toContain(`version="${JSON.parse(read(packagePath('package.json'))).version}"`);
  for (const name of scriptsIn(ADD_ON)) {
    const source = read(ADD_ON, name);
    expect(source, name).not.toMatch(name.startsWith('internal') ? /^class_name/m : /^class_name (?!Tickwell)/m);
    // A project's global class of the same name would take the place of such a script, or clash with such a class.
    expect(source, name).not.toMatch(/^(const [A-Z]\w* := preload|class [A-Z])/m);
    expect(source, name).not.toContain('res://');
  }
});
