import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { writeProject } from '../new/project.js';
import { TEMPLATES, templateNamed } from '../new/templates.js';

const forShell = (path: string): string =>
  /^[\p{L}\p{N}_./][\p{L}\p{N}_./-]*$/u.test(path) ? path : `"${resolve(path).replace(/["$`]/g, '\\$&')}"`;

function makeProject(given: string, { install, template }: { install: boolean; template: string }): void {
  const path = given.trim().replace(/^~(?=[/\\])/, () => homedir());
  if (!path) throw new Error('Name a folder for the project, as in: tickwell new my-game');
  const folder = resolve(path);
  console.log(`Made ${writeProject(folder, templateNamed(template)).name} in ${folder}`);
  if (install) {
    console.log('Installing… On a Node older than 22.14, this may take two minutes, to compile SQLite.');
    if (
      spawnSync('npm install --include=dev --no-audit --no-fund', { cwd: folder, shell: true, stdio: 'inherit' })
        .status !== 0
    )
      throw new Error(`The install failed, as npm says above. Fix that, and run npm install in ${folder}`);
  }
  const steps = [folder !== resolve() && `cd ${forShell(path)}`, !install && 'npm install', 'npm run dev'];
  console.log(['\nTo play it:\n', ...steps.filter(Boolean).map((step) => `  ${step}`)].join('\n'));
}

export function addNewCommand(program: Command): void {
  program
    .command('new')
    .description('make a project with a small game: rules, a page, a bot and tests')
    .argument('<dir>', 'a new or empty folder, whose name the game takes')
    .option('--template <name>', `what the page is made with: ${Object.keys(TEMPLATES).join(', ')}`, 'plain')
    .option('--no-install', 'leave npm install to you')
    .action(makeProject);
}
