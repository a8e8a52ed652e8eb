import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { arena } from '../../../games/arena/game.js';
import { packagePath } from '../../../src/base/package-paths.js';
import { csharpOf } from '../../../src/cli/codegen/csharp.js';
import { scratchFolder, serverHere } from '../../support/process/servers.js';
import { until } from '../../support/until.js';
import { proxyTo } from '../support/proxy.js';
import { blocksOf } from '../support/sources.js';
import { CSHARP_RUNTIMES, compiled } from './compiler.js';
import { guideFile } from './guide.js';
import { LIBRARY, outputOf } from './programs.js';

describe.runIf(CSHARP_RUNTIMES.length)('the guide', () => {
  test('leads from an empty folder, through the NuGet package, to a moving player', { timeout: 180_000 }, async () => {
    const [home, checkout] = [scratchFolder(), scratchFolder()];
    // A copy, since other tests build the library meanwhile.
    mkdirSync(join(checkout, 'clients'));
    cpSync(LIBRARY, join(checkout, 'clients/csharp'), {
      recursive: true,
      filter: (path) => !path.endsWith('.artifacts'),
    });
    symlinkSync(packagePath('dist'), join(checkout, 'dist'));
    writeFileSync(
      join(home, 'nuget.config'),
      '<configuration><packageSources><clear /></packageSources></configuration>',
    );
    const env = { TICKWELL: checkout, NUGET_PACKAGES: scratchFolder() };
    const [server] = await Promise.all([
      serverHere(),
      outputOf(['sh', '-ec', blocksOf('docs/getting-started/csharp.md', 'sh')[0]], home, env),
    ]);
    const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
    const installed = join(env.NUGET_PACKAGES, 'tickwell', version, 'lib/netstandard2.1');
    expect(readdirSync(installed)).toEqual(['Tickwell.dll', 'Tickwell.xml']);

    writeFileSync(join(home, 'Hello/Program.cs'), guideFile('Hello/Program.cs', server.url));
    const output = await outputOf(['dotnet', 'run', '--project', 'Hello'], home, env);
    const distances = output
      .trimEnd()
      .split('\n')
      .map((line) => /^You are at (\d+), (\d+)$/.exec(line) ?? expect.fail(output))
      .map(([, x, y]) => Math.hypot(x - 960, y - 540));
    expect(distances).toHaveLength(10);
    expect(distances.at(-1)).toBeLessThan(Math.max(1, distances[0] - 20));
  });

  test("has other code that compiles, and the library's README a program that plays", async () => {
    const server = await proxyTo(await serverHere());
    const methods = blocksOf('docs/getting-started/csharp.md', 'csharp')
      .filter((code) => !code.startsWith('// '))
      .map((code, index) => `public async Task Block${index}() { await Task.Yield(); ${code} }`);
    expect(methods).toHaveLength(3);
    const members = 'public Seat seat = null!; public ArenaSeat arena = null!; public string? savedToken;';
    const usings = 'using System; using System.Threading.Tasks; using Tickwell; using Tickwell.Games;';
    const [readme] = blocksOf('clients/csharp/README.md', 'csharp');
    const program = await compiled([
      csharpOf(arena.schema, {}),
      { fileName: 'Blocks.cs', code: `${usings} public class Blocks { ${members} ${methods.join('\n')} }` },
      { fileName: 'Readme.cs', code: readme.replace('http://127.0.0.1:8080', server.url) },
    ]);
    for (const [index, runtime] of CSHARP_RUNTIMES.entries()) {
      expect(await outputOf([runtime, program])).toMatch(/^cells \d+ \{"player":\d,.*"targetX":960,"targetY":540/m);
      // The program ends as soon as it has disposed of its session, and must still give its seat up.
      expect(await until(() => server.connections[index].closeCode), runtime).toBe(1000);
    }
  });
});
