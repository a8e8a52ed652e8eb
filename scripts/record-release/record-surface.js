import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { bundleProgram, entryPointsOf } from './bundle-program.js';
import { exportedValues } from './exported-values.js';

const PRINT_COMMANDS = fileURLToPath(new URL('print-commands.js', import.meta.url));
/** The settings whose variable may also name a file. */
const SECRETS = ['database', 'jwt-secret', 'metrics-token', 'nats'];

function settingsOf(commands) {
  const flags = Object.keys(commands['tickwell serve'].flags).filter((flag) => !flag.startsWith('--no-'));
  const names = flags.map((flag) => flag.slice('--'.length));
  const variableOf = (name) => `TICKWELL_${name.replaceAll('-', '_').toUpperCase()}`;
  return {
    variables: [...names, ...SECRETS.map((name) => `${name}-file`)].map(variableOf),
    fileKeys: names.filter((name) => name !== 'config'),
  };
}

/** The checkout's own `.d.ts` files that its entry points reach. */
function declarationsOf(checkout) {
  const roots = Object.values(entryPointsOf(checkout)).map(({ types }) => join(checkout, types));
  const { getSourceFiles } = ts.createProgram(roots, { module: ts.ModuleKind.NodeNext, types: [] });
  return getSourceFiles()
    .map(({ fileName }) => relative(checkout, fileName))
    .filter((path) => path.startsWith('dist'));
}

/** Records a release's exports, types, commands, settings, routes and metrics, and what its program sees in play. */
export async function recordSurface({ checkout, cli, program, games, scratch, output }) {
  output.json('exports.json', exportedValues(checkout));
  output.archive('types.tar.gz', checkout, ['package.json', ...declarationsOf(checkout)]);
  const commands = JSON.parse(execFileSync(process.execPath, [PRINT_COMMANDS, cli]));
  output.json('commands.json', commands);
  output.json('settings.json', settingsOf(commands));

  const files = ['embedded-server.ts', 'harness.ts'];
  const outfile = join(scratch, 'program.mjs');
  const { start, survey, runHarness } = await bundleProgram({ program, files, checkout, outfile });
  output.json('harness.json', await runHarness(output.path('quarry.replay')));
  const server = await start(join(scratch, 'surface'), games);
  const { routes, played, metrics } = await survey(server).finally(() => server.close());
  const failed = Object.keys(routes).filter((route) => routes[route].status >= 400 && routes[route].status !== 413);
  if (failed.length) throw new Error(`The release refuses ${failed.join(', ')}. Mend program/routes.ts`);
  output.json('routes.json', routes);
  output.json('played.json', played);
  output.json('metrics.json', metrics);
}
