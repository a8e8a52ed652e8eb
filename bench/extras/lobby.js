// The lobby with a heavy world, with thousands of worlds, and with many who watch their list.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixed, percent, table } from '../harness/report.js';
import { runScript } from '../harness/run.js';
import { ROOT } from '../harness/runtime.js';
import { serveArgs } from '../harness/servers.js';

/** One account runs all the worlds, as fast as it can. */
export const MANY_WORLDS_FLAGS = ['--account-worlds', '0', '--commands-per-second', '0'];

export const gameSource = (id) =>
  `export { ${id} as default } from ${JSON.stringify(join(ROOT, 'bench/servers/lobby-games.js'))};\n`;

function runOn(script, flags, settings) {
  function args(_load, folder, cli) {
    const games = ['still', 'light', 'heavy'].map((id) => {
      writeFileSync(join(folder, `${id}.js`), gameSource(id));
      return join(folder, `${id}.js`);
    });
    return serveArgs(cli, folder, ['--games', games.join(), ...flags]);
  }
  return runScript(script, { name: 'tickwell', client: 'tickwell', args }, { name: script }, settings);
}

export async function heavyWorld(settings) {
  // Two hosts on one core would hold each other up.
  const figures = await runOn('heavy-world', ['--hosts', '2'], { ...settings, cores: undefined, profile: undefined });
  const { newcomers, seated, intoHeavy, readyz, gapMs } = figures;
  console.log(`${seated} of ${newcomers} newcomers to another game are seated, and /readyz answers ${readyz}.`);
  console.log(`Their gaps between frames: ${fixed(gapMs.p99, 0)} ms at p99, and ${fixed(gapMs.worst, 0)} ms at most.`);
  console.log(`A join of the heavy world: ${intoHeavy}.`);
  return figures;
}

export function manyWorldsTable(rows) {
  const commands = Object.keys(rows[0].commandMs);
  const cells = ({ worlds, added, seconds, commandMs }) => [
    worlds,
    `${added} in ${fixed(seconds, 1)} s`,
    ...commands.map((command) => fixed(commandMs[command], 1)),
  ];
  return table(['Worlds', 'The last were made', ...commands.map((command) => `${command} ms`)], rows.map(cells));
}

export async function manyWorlds(settings) {
  const flags = [...MANY_WORLDS_FLAGS, '--no-shed-load'];
  const rows = await runOn('many-worlds', flags, { ...settings, profile: undefined });
  console.log(manyWorldsTable(rows));
  return rows;
}

export async function worldList(settings) {
  const flags = [...MANY_WORLDS_FLAGS, '--no-shed-load'];
  // The script measures six times, and a run's time limit allows for the warm-up and one.
  const rows = await runOn('world-list', flags, { ...settings, warmup: 6 * settings.seconds, profile: undefined });
  const cells = ({ worlds, watched, kbPerSecond, noticesPerSecond, gapMs, core }) => [
    worlds,
    watched,
    ...[kbPerSecond, noticesPerSecond, gapMs.p99, gapMs.worst].map((figure) => fixed(figure, 0)),
    percent(core, 1),
  ];
  const heading = ['Worlds', '200 watch', 'kB/s', 'Notices a second', 'p99 gap ms', 'Worst gap ms', 'Of a core'];
  console.log(table(heading, rows.map(cells)));
  return rows;
}
