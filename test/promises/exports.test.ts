import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { entryPointsOf } from '../../scripts/record-release/bundle-program.js';
import { exportedValues } from '../../scripts/record-release/exported-values.js';
import { CHECKOUT } from './checkout.js';
import { lostTypes } from './lost-types.js';
import { RELEASES } from './releases.js';

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2023,
  lib: ['lib.es2024.d.ts', 'lib.dom.d.ts'],
  module: ts.ModuleKind.NodeNext,
  types: ['node'],
  strict: true,
  skipLibCheck: true,
};

const typesOf = (checkout: string): Record<string, string> =>
  Object.fromEntries(Object.entries(entryPointsOf(checkout)).map(([name, { types }]) => [name, join(checkout, types)]));

describe.for(RELEASES)('the exports of $name', (release) => {
  test('every value is still there, in Node and in browsers', () => {
    expect(exportedValues(CHECKOUT)).toMatchObject(release.json('exports.json'));
  });

  test("every type still has its members, and the release's program still compiles", () => {
    const unpacked = release.unpack('types.tar.gz');
    symlinkSync(join(CHECKOUT, 'node_modules'), join(unpacked, 'node_modules'));
    cpSync(release.path('program'), join(unpacked, 'program'), { recursive: true });
    // To a program that lies within a package, `tickwell` means that package's exports.
    const old = { ...typesOf(unpacked), instances: join(unpacked, 'program/instances.ts') };
    const today = { ...typesOf(CHECKOUT), instances: release.path('program/instances.ts') };
    expect(Object.keys(today)).toEqual(expect.arrayContaining(Object.keys(old)));
    const sources = readdirSync(release.path('program'), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => release.path(`program/${file}`));
    const program = ts.createProgram([...sources, ...Object.values(old), ...Object.values(today)], OPTIONS);

    const lost = Object.keys(old).flatMap((name) =>
      lostTypes(program, old[name], today[name]).map((path) => `${name}: ${path}`),
    );
    expect.soft(lost).toEqual([]);
    const errors = sources.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
    expect(ts.formatDiagnostics(errors, ts.createCompilerHost(OPTIONS))).toBe('');
  });
});
