import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { arena } from '../../../games/arena/game.js';
import { packagePath } from '../../../src/base/package-paths.js';
import { csharpOf } from '../../../src/cli/codegen/csharp.js';
import { blocksOf, PAGES, samplesOf } from '../../support/manual.js';
import { scratchFolder, serverHere } from '../../support/process/servers.js';
import { until } from '../../support/until.js';
import { namedIn } from '../support/named-in.js';
import { proxyTo } from '../support/proxy.js';
import { CSHARP_RUNTIMES, compiled, filesIn } from './compiler.js';
import { GUIDE, guideFile } from './guide.js';
import { LIBRARY, outputOf } from './programs.js';

const README = 'clients/csharp/README.md';
const samples = PAGES.flatMap((page) =>
  samplesOf(page).flatMap((sample) => (sample.language === 'csharp' ? { page, ...sample } : [])),
);
/** Statements, which may use the members of the class that they are put in. Any other block is a whole file. */
const fragments = samples.filter(({ page, file }) => !file && page !== README);

test('each whole C# file in the manual is one that a test plays, here or in unity.test.ts', () => {
  const whole = samples.filter((sample) => !fragments.includes(sample)).map(({ page, file }) => [page, file]);
  expect(whole.sort()).toEqual([
    [README, undefined],
    [GUIDE, 'Assets/Player.cs'],
    [GUIDE, 'Hello/Program.cs'],
  ]);
});

test('the reference names each public type of the library, and each of its public members', () => {
  const named = namedIn('docs/reference/csharp.md');
  const names = filesIn(join(LIBRARY, 'Runtime'), /\.cs$/).flatMap((path) => {
    // A type stands at four spaces and its members at eight. Only generated code calls the members in Generated/.
    const types = readFileSync(path, 'utf8').match(/^ {4}public .*?^ {4}\}/gms) ?? [];
    const declared = path.includes('Generated')
      ? /^ {4}public (.*)/gm
      : /^(?: {4}){1,2}public (?!override|.*operator)(.*)/gm;
    return Array.from(
      types.join('\n').matchAll(declared),
      ([, line]) => /(\w+)(?:<[\w, ]+>)?(?:[([;]| [{:=]|$)/.exec(line)[1],
    );
  });
  expect(names).toEqual(expect.arrayContaining(['Session', 'PlayAsync', 'RowAdded', 'IsGuest']));
  expect(names.filter((name) => !named.has(name) && name !== 'Equals')).toEqual([]);
});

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
    const commands = blocksOf(GUIDE, 'sh').find((code) => code.startsWith('dotnet pack'));
    const [server] = await Promise.all([serverHere(), outputOf(['sh', '-ec', commands], home, env)]);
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

  test("and all other pages have fragments that compile, and the library's README a program that plays", async () => {
    const server = await proxyTo(await serverHere());
    const methods = fragments.map(
      ({ code }, index) => `public async Task Block${index}() { await Task.Yield(); ${code} }`,
    );
    expect(methods.length).toBeGreaterThanOrEqual(3);
    const members = 'public Seat seat = null!; public ArenaSeat arena = null!; public string? savedToken;';
    const usings = 'using System; using System.Threading.Tasks; using Tickwell; using Tickwell.Games;';
    const [readme] = blocksOf(README, 'csharp');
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
