import { LOADS } from '../game/loads.js';
import { onEachDatabase } from '../harness/databases.js';
import { fixed, table } from '../harness/report.js';
import { runScript } from '../harness/run.js';
import { SERVERS } from '../harness/servers.js';

const DEFAULT_RETAIN_MB = 1024;
/** Snapshots, folds and SQLite's checkpoints come every 10 to 20 s, and a window must hold several of each. */
const MIN_SECONDS = 30;
/** A world has something to prune once it has had two snapshots after its first. */
const PRUNING_FROM_SECONDS = 25;

function play(database, flags, settings, warmup) {
  const load = { ...LOADS.many, name: 'disk', worlds: 100, database };
  const args = (...given) => [...SERVERS.tickwell.args(...given), ...database.flags, ...flags];
  const window = { ...settings, warmup, seconds: Math.max(settings.seconds, MIN_SECONDS), profile: undefined };
  return runScript('disk', { ...SERVERS.tickwell, args }, load, window);
}

export async function disk(settings) {
  if (process.platform !== 'linux') throw new Error('This needs Linux, which says what was written to disk');
  const growing = await onEachDatabase((database) => play(database, [], settings, settings.warmup));
  const pruning = await onEachDatabase((database) =>
    play(database, ['--retain-minutes', '0'], settings, Math.max(settings.warmup, PRUNING_FROM_SECONDS)),
  );
  const figures = {};
  const rows = Object.entries(growing).map(([kind, { journalMb, diskMb, walMb, storedMb }]) => {
    const [pruningDiskMb, retainedHours] = [pruning[kind].diskMb, DEFAULT_RETAIN_MB / storedMb / 60];
    figures[kind] = { journalMb, diskMb, pruningDiskMb, walMb, storedMb, retainedHours };
    const againstJournal = (mb) => `${fixed(mb, 1)} (${fixed(mb / journalMb, 1)} ×)`;
    const written = [diskMb, pruningDiskMb].map(againstJournal);
    return [kind, fixed(journalMb, 1), ...written, fixed(walMb, 1), fixed(storedMb, 1), fixed(retainedHours, 1)];
  });
  const heading = ['MB a minute', 'Journal', 'To disk', 'To disk, pruning', 'WAL', 'Stored'];
  console.log(table([...heading, `Hours in ${DEFAULT_RETAIN_MB} MB`], rows));
  return figures;
}
