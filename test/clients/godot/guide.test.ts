import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { arena } from '../../../games/arena/game.js';
import { packagePath } from '../../../src/base/package-paths.js';
import { gdscriptOf } from '../../../src/cli/codegen/gdscript.js';
import { blocksOf, PAGES } from '../../support/manual.js';
import { serverHere, sessionOn } from '../../support/process/servers.js';
import { namedIn } from '../support/named-in.js';
import { EXAMPLE, importProject } from './programs.js';
import { reportOf, runScript, startGodot, writeIn } from './projects.js';

const REFERENCE = 'docs/reference/godot.md';
const scripts = blocksOf('docs/getting-started/godot.md', 'gdscript');
/** A project is likely to have classes of these names. */
const TAKEN = 'Status State Level Controls Options Player Cell Row Table Frame Entry Connection Settings Party'.split(
  ' ',
);
const SCENE = `[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node2D"]
script = ExtResource("1")
`;

const project = mkdtempSync(join(tmpdir(), 'tickwell-test-'));
beforeAll(async () => {
  const warnings = /^\[debug\].*?(?=^\[)/ms.exec(readFileSync(join(EXAMPLE, 'project.godot'), 'utf8'))[0];
  writeIn(project, 'project.godot', `config_version=5\n\n${warnings}`);
  cpSync(join(EXAMPLE, 'addons/tickwell'), join(project, 'addons/tickwell'), { recursive: true });
  for (const name of TAKEN) writeIn(project, `own/${name}.gd`, `class_name ${name}\nextends Node\n`);
  cpSync(join(import.meta.dirname, 'scripts/compile.gd'), join(project, 'tests/compile.gd'));
  const { fileName, code } = gdscriptOf(arena.schema);
  writeIn(project, fileName, code);
  await importProject(project);
  writeIn(project, 'main.tscn', SCENE);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

test('the guide has a script without generated code, and one with it', () => {
  expect(scripts.map((script) => script.includes('ArenaSeat'))).toEqual([false, true]);
});

test.for([0, 1])("the guide's script %i moves a player, in a project of its own", async (index) => {
  const server = await serverHere({ games: [packagePath('games/arena')] });
  const watcher = await (await sessionOn(server)).play(arena);
  writeIn(project, 'main.gd', scripts[index].replace('127.0.0.1:8080', new URL(server.url).host));
  const godot = startGodot(project, 'main.tscn');
  // Without a window, the mouse is in the corner.
  const distances = new Set();
  watcher.onFrame(() => {
    const cell = watcher.state.cells.find(({ player }) => player !== watcher.player);
    if (cell) distances.add(Math.hypot(cell.x, cell.y));
  });
  await godot.waitFor(() => distances.size > 10 || distances.has(0));
  const [first, second] = distances;
  expect(second).toBeLessThan(first);
  expect(godot.output()).not.toMatch(/ERROR|WARNING/);
});

/** A block that is not a whole script is the body of a node's function, which has a `session` unless it makes one. */
function scriptOf(code: string) {
  if (/^extends /m.test(code)) return code;
  const parameter = code.includes('var session') ? '' : 'session: TickwellSession';
  return `extends Node\nfunc sample(${parameter}) -> void:\n${code.replace(/^(?=.)/gm, '\t')}`;
}

test('each GDScript block of the manual and the READMEs compiles, with warnings as errors', async () => {
  const samples = PAGES.flatMap((page) =>
    blocksOf(page, 'gdscript').map((code, index) => [`samples/${page}/${index + 1}.gd`, scriptOf(code)]),
  );
  expect(samples.length).toBeGreaterThan(scripts.length);
  for (const [path, script] of samples) writeIn(project, path, script);
  const { output } = await runScript(project, 'compile', 'res://samples');
  expect(output.trim()).toBe(`${samples.length} compiled, 0 failed`);
});

test("the reference's session is the same guest in its next run, and a new one if its token is refused", async () => {
  const server = await serverHere({ games: [packagePath('games/arena')] });
  writeIn(
    project,
    'remembering.gd',
    blocksOf(REFERENCE, 'gdscript').find((code) => code.includes('TOKEN_FILE')),
  );
  cpSync(join(import.meta.dirname, 'remember.gd'), join(project, 'tests/remember.gd'));
  const accountOfRun = (...args: string[]) => reportOf(project, 'remember', server.url, ...args);
  const first = await accountOfRun();
  expect(await accountOfRun()).toBe(first);
  expect(await accountOfRun('no-such-token')).toBeGreaterThan(first);
});

test('the reference names each public class of the add-on, and each of its members', () => {
  const named = namedIn(REFERENCE);
  const folder = join(EXAMPLE, 'addons/tickwell');
  const names = readdirSync(folder)
    .filter((name) => name.endsWith('.gd'))
    .flatMap(
      (name) =>
        readFileSync(join(folder, name), 'utf8').match(
          /(?<=^(class_name|signal|enum|(@export.* )?var|(static )?func) )[a-z]\w*/gim,
        ) ?? [],
    );
  expect(names).toEqual(expect.arrayContaining(['TickwellSeat', 'row_added', 'timeout_ms', 'to_vector2']));
  expect(names.filter((name) => !named.has(name))).toEqual([]);
});
