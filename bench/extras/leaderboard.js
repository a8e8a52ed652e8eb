import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Migrator, sql } from 'kysely';
import { connect } from '../../dist/client/node.js';
import { MAX_LEADERBOARD_LIMIT, MAX_LEADERBOARD_OFFSET } from '../../dist/gateway/request-fields.js';
import { MIGRATIONS, migrate } from '../../dist/store/migrations/migrations.js';
import { gather } from '../clients/crowd.js';
import { until } from '../cluster/site.js';
import { onEachDatabase, withDatabase } from '../harness/databases.js';
import { Stage } from '../harness/processes.js';
import { fixed, table } from '../harness/report.js';
import { timed } from '../harness/timed.js';

const ACCOUNTS = 1_000_000;
const SCORERS = 20;
const SCORES_PER_SECOND = 100;
const TURNS_PER_SECOND = 25;
const DEEP = { offset: MAX_LEADERBOARD_OFFSET, limit: MAX_LEADERBOARD_LIMIT };
const READINGS = [
  [0, {}],
  [5, {}],
  [30, {}],
  [30, DEEP],
];

const SCATTERED = '(id * 7919 % 1000003)';
/** Each measure's values, and one that is worse than them all. */
const MEASURES = {
  highest: { ties: 'none', value: SCATTERED, worst: -1 },
  lowest: { ties: '10 values', value: `${SCATTERED} % 10`, worst: 1e9 },
  total: { ties: '10,000 values', value: `${SCATTERED} % 10000`, worst: -1 },
  rating: { ties: '99% equal', value: `case when id % 100 = 0 then ${SCATTERED} % 2000 else 1000 end`, worst: -1 },
};

const gameSource = (id, leaderboard, rule) => `import { defineGame, t } from 'tickwell';
export default defineGame({
  id: '${id}', name: '${id}', seats: { max: 2 }, leaderboard: '${leaderboard}', globals: { moves: t.int() }, inputs: { move: {} },
}).rules({ on: { move(world, player) { world.globals.moves++; ${rule} } } });`;
const SCORING = `world.score(player, world.random.float(0, 1e6));
  world.rate([player, ...[...world.players].filter((other) => other !== player)]);`;

/** The board is stored in the last format without bands, so that this also times the migration. */
async function seed(db, isPostgres) {
  await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo('010-players');
  const { highest, lowest, total, rating } = MEASURES;
  const statements = [
    ...(isPostgres ? [] : ['pragma cache_size = -400000']),
    `with recursive n (id) as (select 1 union all select id + 1 from n where id < ${ACCOUNTS})
      insert into accounts (kind, role, created_at, seen_at) select 'guest', 'player', 0, ${Date.now()} from n`,
    `insert into standings select 'board', id, ${highest.value}, ${lowest.value}, ${total.value}, 1 from accounts`,
    `insert into ratings select 'board', id, ${rating.value}, 1 from accounts`,
    ...(isPostgres ? ['vacuum analyze'] : []),
  ];
  for (const text of statements) await sql.raw(text).execute(db);
  const began = performance.now();
  await migrate(db);
  const seconds = (performance.now() - began) / 1000;
  if (isPostgres) await sql`checkpoint`.execute(db);
  return seconds;
}

async function putLast(db, account_id) {
  const [highest, lowest, total, rating] = Object.values(MEASURES).map(({ worst }) => worst);
  const row = { game: 'board', account_id, played: 1 };
  await db
    .insertInto('standings')
    .values({ ...row, highest, lowest, total })
    .execute();
  await db
    .insertInto('ratings')
    .values({ ...row, rating })
    .execute();
}

async function serve(stage, database, measure, { node, cli }) {
  const ranking = measure === 'rating' ? 'highest' : measure;
  const games = Object.entries({ board: SCORING, turns: '' }).map(([id, rule]) => {
    writeFileSync(join(stage.folder, `${id}.js`), gameSource(id, ranking, rule));
    return join(stage.folder, `${id}.js`);
  });
  const own = ['--data', join(stage.folder, 'data'), '--port', '0', '--http-port', '0', '--games', games.join()];
  const flags = [...own, ...database.flags, '--no-shed-load', '--commands-per-second', '0'];
  const child = stage.start([node.path, cli, 'serve', ...flags], {});
  const url = () => /http:\/\/127\.0\.0\.1:\d+/.exec(child.output)?.[0];
  await until('the server', () => url() || child.exitCode !== null);
  if (!url()) throw new Error(`The server ended\n${child.output}`);
  return { url: url(), stop: () => child.kill() && child.ended };
}

async function readBoard(stage, database, measure, settings) {
  const server = await serve(stage, database, measure, settings);
  const sessions = await gather(SCORERS + 2, () => connect(server.url, { link: 'websocket', reconnectMs: 0 }));
  try {
    const [reader, player, ...scorers] = sessions;
    await reader.play('turns');
    await withDatabase(database, join(stage.folder, 'data'), (db) => putLast(db, reader.account.id));
    const turns = await player.play('turns');
    const seats = await Promise.all(scorers.map((session) => session.play('board')));
    const move = async (seat) => {
      const answer = await seat.send('move', {});
      if (!answer.ok) throw new Error(`A move failed: ${JSON.stringify(answer)}`);
    };
    const read = async (page) => {
      const { own, total } = await reader.leaderboard('board', {
        ...page,
        by: measure === 'rating' ? measure : 'score',
      });
      // The readers of earlier measures are tied for last place.
      const tied = Object.keys(MEASURES).indexOf(measure);
      if (total < ACCOUNTS || own.rank !== total - tied) throw new Error(`The last of ${total} has rank ${own.rank}`);
    };
    const first = await timed(1, 1, () => read({}));
    const results = [];
    for (const [perSecond, page] of READINGS) {
      const [readMs, turnMs] = await Promise.all([
        timed(perSecond, settings.seconds, () => read(page)),
        timed(TURNS_PER_SECOND, settings.seconds, () => move(turns)),
        timed(SCORES_PER_SECOND, settings.seconds, (i) => move(seats[i % SCORERS])),
      ]);
      results.push({ measure, perSecond, offset: page.offset ?? 0, readMs, turnMs, firstMs: first.worst });
    }
    return results;
  } finally {
    for (const session of sessions) session.close();
    await server.stop();
  }
}

export function leaderboard(settings) {
  return onEachDatabase(async (database) => {
    const stage = new Stage();
    try {
      const data = join(stage.folder, 'data');
      mkdirSync(data);
      const migrationSeconds = await withDatabase(database, data, (db) => seed(db, !!database.url));
      const results = [];
      for (const measure of Object.keys(MEASURES))
        results.push(...(await readBoard(stage, database, measure, settings)));
      const times = ({ p50, p99 }) => [fixed(p50, 1), fixed(p99, 1)];
      const rows = results.map(({ measure, perSecond, offset, readMs, turnMs }) => [
        ...[measure, MEASURES[measure].ties, perSecond, offset],
        ...[readMs, turnMs].flatMap(times),
      ]);
      const heading = ['Ties', 'Reads a second', 'Offset', 'Read p50 ms', 'p99', 'Turn p50 ms', 'p99'];
      console.log(table([database.kind, ...heading], rows));
      const firstMs = fixed(Math.max(...results.map((result) => result.firstMs)), 0);
      console.log(`A first read, which starts a thread, took up to ${firstMs} ms.`);
      console.log(`The migration that cuts boards into bands took ${fixed(migrationSeconds, 1)} s.\n`);
      return { migrationSeconds, results };
    } finally {
      await stage.end();
    }
  });
}
