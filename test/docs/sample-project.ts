import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { packagePath } from '../../src/base/package-paths.js';
import { COMPILER_OPTIONS } from '../../src/cli/new/project.js';
import { readPage, samplesOf } from '../support/manual.js';

// A page's samples make one project, as a reader would save them. "Writing the manual" in docs/internals/contributing.md
// says how a block becomes a file.

export const SCRIPTS = ['ts', 'tsx', 'js'];
const HOLE = '/* sample */';

/** The blocks that stand around a page's own, and that it does not show. */
function framesOf(page: string) {
  const path = `test/docs/frames/${page.replace(/^docs\//, '')}`;
  return existsSync(packagePath(path)) ? samplesOf(path) : [];
}

/** The files of a page's project, by name. */
export function filesOf(page: string) {
  const hidden = framesOf(page);
  const files = new Map<string, string>();
  const unused = new Set(hidden.flatMap(({ tag }) => tag ?? []));

  for (const [index, { language, tag, file, code }] of [...samplesOf(page), ...hidden].entries()) {
    if (tag?.startsWith('frame=') || !(file || SCRIPTS.includes(language))) continue;
    let [name, text] = [file ?? `block-${index + 1}.${language}`, code];
    if (tag) {
      const frame = hidden.find((block) => block.tag === tag.replace(/^in=/, 'frame='));
      if (!frame?.code.includes(HOLE)) throw new Error(`${page} has a block ${tag}, but no such frame with a ${HOLE}.`);
      unused.delete(frame.tag);
      [name, text] = [`block-${index + 1}.${language}`, frame.code.replace(HOLE, () => code)];
    }
    if (files.has(name)) throw new Error(`${page} has two blocks named ${name}.`);
    files.set(name, text);
  }
  if (unused.size) throw new Error(`No block of ${page} uses ${[...unused].join(' or ')}.`);
  return files;
}

/** Writes a project's files, with this checkout as its `tickwell`, beside all that the checkout has installed. */
export function writeProject(folder: string, files: Map<string, string>) {
  const usual = { 'package.json': '{ "type": "module" }', 'assets.d.ts': readPage('template/plain/assets.d.ts') };
  for (const [name, text] of [...Object.entries(usual), ...files]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(packagePath('.'), join(folder, 'node_modules/tickwell'));
  for (const name of readdirSync(packagePath('node_modules')).filter((name) => !name.startsWith('.')))
    symlinkSync(packagePath(`node_modules/${name}`), join(folder, 'node_modules', name));
}

/** The libraries' types, which are parsed once for all pages. */
const parsed = new Map<string, ts.SourceFile>();

/** What the compiler says of a project, with the settings that `tickwell new` gives one. */
export function typeErrors(folder: string, files: Map<string, string>) {
  const settings = { ...COMPILER_OPTIONS, checkJs: true, jsx: 'react-jsx', moduleDetection: 'force' };
  const { options } = ts.convertCompilerOptionsFromJson(settings, folder);
  const host = ts.createCompilerHost(options);
  const parse = host.getSourceFile;
  host.getCurrentDirectory = () => folder;
  host.getSourceFile = (path, ...rest) => {
    if (!parsed.has(path)) parsed.set(path, parse(path, ...rest));
    return parsed.get(path);
  };

  const roots = ['assets.d.ts', ...files.keys()].filter((name) => /\.[jt]sx?$/.test(name));
  const program = ts.createProgram(
    roots.map((name) => join(folder, name)),
    options,
    host,
  );
  return ts.getPreEmitDiagnostics(program).map((error) => {
    const line = error.file?.text.split('\n')[error.file.getLineAndCharacterOfPosition(error.start).line];
    return `${ts.formatDiagnostic(error, host)}${line ?? ''}`;
  });
}
