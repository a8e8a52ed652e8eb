import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { arena } from '../../../games/arena/game.js';
import { packagePath } from '../../../src/base/package-paths.js';
import { gdscriptOf } from '../../../src/cli/codegen/gdscript.js';
import { serverHere, sessionOn } from '../../support/process/servers.js';
import { blocksOf } from '../support/sources.js';
import { EXAMPLE, importProject } from './programs.js';
import { startGodot, writeIn } from './projects.js';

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
