import { expect, test } from 'vitest';
import { packagePath } from '../../../src/base/package-paths.js';
import { CSHARP_RUNTIMES } from './compiler.js';
import { csharpCommand, LIBRARY, outputOf } from './programs.js';

test.for(CSHARP_RUNTIMES)("the vectors and the client's own tests pass on %s", async (runtime) => {
  const output = await outputOf([...csharpCommand(runtime, 'tests'), packagePath('docs/reference/wire-vectors.json')]);
  expect(output).toMatch(/^\d{3,} passed, 0 failed\n$/);
});

test.runIf(CSHARP_RUNTIMES.length)('the library is formatted', async () => {
  expect(await outputOf(['dotnet', 'format', 'whitespace', LIBRARY, '--folder', '--verify-no-changes'])).toBe('');
});
