import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/process/servers.js';
import { bundleRules } from './bundler.js';

const SOURCE = 'const name: string = `Pièces\nd’or`;\nexport default name;\n';

function bundled(name: string, source: string) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, source);
  return bundleRules(path);
}

test('a game as Windows saves it is the same game', async () => {
  const plain = await bundled('game.ts', SOURCE);
  expect(plain.code).toContain('Pièces\nd’or');
  expect((await bundled('game.ts', `\ufeff${SOURCE.replaceAll('\n', '\r\n')}`)).hash).toBe(plain.hash);
  expect((await bundled('game.TS', SOURCE)).hash).toBe(plain.hash);
});
