import { Console } from 'node:console';
import { readFile, writeFile } from 'node:fs/promises';
import { messageOf, stackOf } from '../../base/errors.js';
import {
  exportReplay,
  packReplay,
  type ReplayFile,
  readingData,
  unpackReplay,
  withRecordedCode,
} from '../../server/bundling/replay-file.js';
import { printable, withDetail } from '../../server/log/console-log.js';
import { toJson } from '../../world/journal/to-json.js';
import { explainDifference, type ReplayResult, replay } from '../../world/journal/verify-replay.js';
import type { Storage } from '../setting-flags.js';

export interface Flags extends Storage {
  readonly out?: string;
  readonly tick?: number;
  readonly state?: boolean;
}

const print = (text: string): void => void process.stdout.write(`${text}\n`);

function rerun(file: ReplayFile, untilTick: number | undefined): Promise<ReplayResult> {
  process.setSourceMapsEnabled(true);
  // What the game logs must not get into the JSON.
  globalThis.console = new Console(process.stderr);
  return withRecordedCode(file, (fresh) => replay(file, fresh, untilTick));
}

function report(file: ReplayFile, result: ReplayResult, { tick, state }: Flags): void {
  const name = `World ${file.world} (${file.game})`;
  if (result.outcome === 'threw')
    throw Object.assign(new Error(`${name} threw at tick ${result.tick}`), { detail: stackOf(result.error) });
  if (result.outcome === 'differed') throw new Error(`${name}: ${explainDifference(result)}`);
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
  const verdict = result.snapshotsAlone
    ? 'are kept as snapshots alone (durability.journal is false), so nothing is checked'
    : `replayed, and all ${result.hashes} state hashes match`;
  const summary = withDetail(`${name}: ticks ${result.firstTick} to ${result.tick} ${verdict}${ending}`);
  if (tick === undefined && !state) return print(summary);
  console.error(summary);
  print(toJson(result.state, 2).replace(/[\x7f-\x9f]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`));
}

export async function runReplay(source: string | undefined, flags: Flags): Promise<void> {
  if (source === undefined) {
    if (flags.out !== undefined || flags.tick !== undefined || flags.state)
      throw new Error("Give a world's id, or a replay file. `tickwell replay` alone lists the worlds that are kept");
    const worlds = await readingData(flags, (store) => store.query('worlds'));
    for (const { id, game, end_reason } of worlds)
      print(printable(`${id}  ${game}  ${end_reason === null ? 'running' : `ended: ${end_reason}`}`));
    if (!worlds.length) print('No world is kept');
    return;
  }
  const file = /^\s*\d{1,15}\s*$/.test(source)
    ? await readingData(flags, (store) => exportReplay(store, Number(source)))
    : unpackReplay(
        await readFile(source).catch(() =>
          Promise.reject(new Error(`Cannot read ${source}. Give a world's id, or a replay file`)),
        ),
        source,
      );
  if (flags.out !== undefined) {
    await writeFile(flags.out, packReplay(file)).catch((error) => {
      throw new Error(`Cannot write the replay to "${flags.out}": ${messageOf(error)}`);
    });
    console.error(`Wrote ${flags.out}`);
  }
  report(file, await rerun(file, flags.tick), flags);
}
