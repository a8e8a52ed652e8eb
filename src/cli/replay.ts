import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { LoadedGame } from '../host/loaded-game.js';
import { stackOf } from '../host/messages.js';
import { runtimeChange } from '../host/recovery.js';
import { type ReplayResult, replay } from '../host/replay.js';
import { toJson } from '../host/to-json.js';
import { printable, withDetail } from '../server/console-log.js';
import { exportReplay, packReplay, type ReplayFile, readingData, unpackReplay } from '../server/replay-file.js';
import { DEFAULTS } from '../server/settings.js';
import { writeBundle } from '../supervisor/bundle-shelf.js';
import { wholeNumber } from './arguments.js';

interface Flags {
  readonly data: string;
  readonly out?: string;
  readonly tick?: number;
  readonly state?: boolean;
}

async function rerun(file: ReplayFile, untilTick: number | undefined): Promise<ReplayResult> {
  const folder = await mkdtemp(join(tmpdir(), 'tickwell-replay-'));
  let instances = 0;
  const fresh = async (hash: string): Promise<LoadedGame> => {
    const path = await writeBundle(folder, { hash, code: file.bundles[hash] });
    return new LoadedGame((await import(`${pathToFileURL(path).href}?instance=${++instances}`)).default, hash);
  };
  process.setSourceMapsEnabled(true);
  return replay(file, fresh, untilTick).finally(() => rm(folder, { recursive: true }));
}

function explain(result: ReplayResult & { outcome: 'differed' }): string {
  if (result.field)
    return `The rules are not deterministic. Two runs differ first at tick ${result.tick}: ${result.field}`;
  const cause =
    runtimeChange(result.runtime) ??
    'the rules are not deterministic. Two runs here agree, so look for Date.now, or a module-level variable that worlds share';
  return `The state differs from the recording first at tick ${result.tick}: ${cause}`;
}

function report(file: ReplayFile, result: ReplayResult, { tick, state }: Flags): void {
  const name = `World ${file.world} (${file.game})`;
  if (result.outcome === 'threw')
    throw Object.assign(new Error(`${name} threw at tick ${result.tick}`), { detail: stackOf(result.error) });
  if (result.outcome === 'differed') throw new Error(`${name}: ${explain(result)}`);
  if (tick !== undefined && (tick < result.firstTick || tick > result.tick)) {
    const nearest =
      tick < result.firstTick
        ? `starts at tick ${result.firstTick}`
        : `has nothing after tick ${result.tick} that reaches it`;
    throw new Error(`${name} cannot be shown at tick ${tick}: its recording ${nearest}`);
  }
  for (const gap of result.gaps)
    console.error(`Warning: records after tick ${gap} are damaged or missing. The replay skips to any later snapshot`);
  const ending = file.ending && tick === undefined ? `. It ended: ${file.ending.reason}` : '';
  const summary = withDetail(
    `${name}: ticks ${result.firstTick} to ${result.tick} replayed, and all ${result.hashes} state hashes match${ending}`,
  );
  if (tick === undefined && !state) return console.log(summary);
  console.error(summary);
  console.log(
    toJson(result.state, 2).replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`),
  );
}

async function run(source: string | undefined, flags: Flags): Promise<void> {
  if (source === undefined) {
    const worlds = await readingData(flags.data, (store) => store.query('worlds'));
    for (const { id, game, end_reason } of worlds)
      console.log(printable(`${id}  ${game}  ${end_reason === null ? 'running' : `ended: ${end_reason}`}`));
    if (!worlds.length) console.log('No world is kept');
    return;
  }
  const file = /^\d+$/.test(source)
    ? await readingData(flags.data, (store) => exportReplay(store, Number(source)))
    : unpackReplay(
        await readFile(source).catch(() =>
          Promise.reject(new Error(`Cannot read ${source}. Give a world's id, or a replay file`)),
        ),
        source,
      );
  if (flags.out) {
    await writeFile(flags.out, packReplay(file));
    console.error(`Wrote ${flags.out}`);
  }
  report(file, await rerun(file, flags.tick), flags);
}

export function addReplayCommand(program: Command): void {
  program
    .command('replay')
    .description('run a world again and check its state hashes. Alone, list the worlds that are kept')
    .argument('[world]', 'the id of a world, or a replay file. A file holds code, so run only one that you trust')
    .option('--data <dir>', 'the data folder', DEFAULTS.data)
    .option('--out <file>', 'also write the world to one file')
    .option('--tick <tick>', 'stop at this tick, and print the state as JSON', wholeNumber)
    .option('--state', 'print the last state as JSON')
    .action(run);
}
