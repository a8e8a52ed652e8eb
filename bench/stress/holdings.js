import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sqliteDriver } from '../../dist/store/sqlite/driver.js';
import { until } from './server.js';

/** What is meant to outlast a visit: who came, and how they did. */
const LASTING = ['accounts', 'tokens', 'scores', 'standings', 'ratings', 'rank_bands', 'saved'];

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Asks a server's processes what they hold. The server must be started with `env`. */
export function censusIn(parent) {
  const folder = join(parent, 'census');
  const preload = JSON.stringify(fileURLToPath(new URL('census.cjs', import.meta.url)));
  let asked = 0;
  mkdirSync(folder);
  writeFileSync(join(folder, 'ask'), '');
  const answers = () =>
    readdirSync(folder)
      .filter((name) => name !== 'ask' && isRunning(Number(name.split(' ')[1])))
      .map((name) => [name.split(' ')[0], ...readFileSync(join(folder, name), 'utf8').split('\n')]);
  return {
    env: { NODE_OPTIONS: `--require ${preload}`, CENSUS_FOLDER: folder },
    /** Figures by names such as `host timers`, added up over the processes of a kind. */
    async take() {
      writeFileSync(join(folder, 'ask'), String(++asked));
      const all = await until(() => [answers()].find((found) => found.every(([, , to]) => Number(to) === asked)));
      if (!all) throw new Error('A process of the server does not answer');
      const totals = {};
      for (const [role, counts] of all)
        for (const [what, count] of Object.entries({ ...JSON.parse(counts), ...(role === 'host' && { processes: 1 }) }))
          totals[`${role} ${what}`] = (totals[`${role} ${what}`] ?? 0) + count;
      return totals;
    },
  };
}

/** What a data folder holds. */
export function diskOf(data) {
  const names = readdirSync(data, { recursive: true });
  const db = new (sqliteDriver())(
    join(
      data,
      names.find((name) => /\.(db|sqlite)$/.test(name)),
    ),
    { readonly: true },
  );
  const one = (query) => db.prepare(query).pluck().get() ?? 0;
  const bytesOf = (test) =>
    one(
      `select sum(pgsize) from dbstat join sqlite_schema using (name) where tbl_name ${test} ('${LASTING.join("','")}')`,
    );
  try {
    return {
      'disk files': names.length,
      'disk worlds': one('select count(*) from worlds'),
      'disk orphans': one('select count(*) from journal where world_id not in (select id from worlds)'),
      'disk play': bytesOf('not in'),
      'disk accounts': bytesOf('in'),
      'disk folder': names.reduce(
        (sum, name) => sum + (statSync(join(data, name), { throwIfNoEntry: false })?.size ?? 0),
        0,
      ),
    };
  } finally {
    db.close();
  }
}
