import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packagePath } from '../../base/package-paths.js';
import { checkVitePath } from '../../server/bundling/vite-build.js';
import { namesOf } from './names.js';
import type { Template } from './templates.js';

/** What a folder may hold and still count as empty. */
const HARMLESS = ['.git', '.DS_Store', 'Thumbs.db'];
const TOOLS = ['@types/node', 'typescript', 'vitest'];

export const COMPILER_OPTIONS = {
  target: 'es2023',
  lib: ['es2024', 'dom'],
  module: 'nodenext',
  types: ['node'],
  strict: true,
  allowJs: true,
  // A page may import its CSS.
  noUncheckedSideEffectImports: false,
  verbatimModuleSyntax: true,
  skipLibCheck: true,
  noEmit: true,
};

/** The part of a `package.json` or a `tsconfig.json` that a template's folder adds to. */
type Sections = Record<string, object | string | boolean>;

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/** Adds what the template's folders have in their files of this name, one level deep. */
function merged(base: Sections, template: Template, file: string): Sections {
  const parts = template.map((layer) => packagePath(`template/${layer}/${file}`)).filter(existsSync);
  const result = { ...base };
  for (const [key, value] of parts.flatMap((path) => Object.entries<object>(readJson(path))))
    result[key] = Array.isArray(value) ? value : { ...(result[key] as object), ...value };
  return result;
}

function manifestOf(id: string, tarball: string): Sections {
  const { engines, devDependencies, allowScripts } = readJson(packagePath('package.json'));
  const tickwell = `file:vendor/${tarball}`;
  return {
    name: id,
    private: true,
    type: 'module',
    engines,
    scripts: { dev: 'tickwell dev', test: 'tsc && vitest run', start: 'tickwell serve --games .' },
    dependencies: { tickwell },
    devDependencies: Object.fromEntries(TOOLS.map((name) => [name, devDependencies[name]])),
    // Tickwell's script installs SQLite where no shipped binary loads. npm knows a tarball by its path.
    allowScripts: { ...allowScripts, [tickwell]: true },
  };
}

/** Packs the Tickwell that is running, be it a checkout or an installed copy, and returns the name of the tarball. */
function packInto(folder: string): string {
  mkdirSync(folder);
  const { status, stderr } = spawnSync('npm pack --ignore-scripts --loglevel=error', {
    cwd: packagePath('.'),
    env: { ...process.env, npm_config_pack_destination: folder },
    shell: true,
    encoding: 'utf8',
  });
  const [tarball] = readdirSync(folder);
  if (status === 0 && tarball) return tarball;
  throw Object.assign(new Error('npm could not pack Tickwell for the project'), { detail: stderr?.trim() });
}

function makeEmptyFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new Error(`The folder ${folder} cannot be made: ${code === 'EEXIST' ? 'a file has that name' : message}`);
  }
  const [found] = readdirSync(folder).filter((name) => !HARMLESS.includes(name));
  if (found) throw new Error(`${folder} is not empty: it holds ${found}. Name a new or an empty folder`);
}

/** Writes a project into a new or empty folder. If that fails, the folder is left empty. */
export function writeProject(folder: string, template: Template): { id: string; name: string } {
  const { id, name } = namesOf(basename(folder));
  if (template.includes('shared/vite')) checkVitePath(folder);
  makeEmptyFolder(folder);
  const at = (file: string): string => join(folder, file);
  const writeJson = (file: string, base: Sections): void =>
    writeFileSync(at(file), `${JSON.stringify(merged(base, template, file), null, 2)}\n`);
  const fillIn = (file: string, values: Record<string, string>): void =>
    writeFileSync(
      at(file),
      readFileSync(at(file), 'utf8').replace(/my-game|My Game/g, (sample) => values[sample]),
    );
  try {
    for (const layer of template) cpSync(packagePath(`template/${layer}`), folder, { recursive: true });
    // npm leaves a .gitignore out of a package.
    renameSync(at('gitignore'), at('.gitignore'));
    fillIn('game.ts', { 'my-game': id, 'My Game': name.replaceAll("'", "\\'") });
    fillIn('page/index.html', { 'My Game': name.replaceAll('&', '&amp;') });
    fillIn('README.md', { 'My Game': name });
    writeJson('tsconfig.json', { compilerOptions: COMPILER_OPTIONS, exclude: ['data', 'node_modules'] });
    writeJson('package.json', manifestOf(id, packInto(at('vendor'))));
    return { id, name };
  } catch (error) {
    for (const made of readdirSync(folder)) if (!HARMLESS.includes(made)) rmSync(at(made), { recursive: true });
    throw error;
  }
}
