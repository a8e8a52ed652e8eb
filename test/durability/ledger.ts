import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

/**
 * The source of a game in which each `add` counts once in the world, once in the scores and once in the saved data.
 * The parts are pieces of source to put in: `trick` is the body of an input's handler, and `tick` of the tick's.
 */
export function ledger(parts: Record<string, string | number> = {}) {
  const { id = 'ledger', tickMs, step = 1, top = '', schema = '', globals = '', rules = '', outside = '' } = parts;
  return `import { defineGame, t } from 'tickwell';
${top}
export default defineGame({
  id: '${id}', name: 'Ledger', tickMs: ${tickMs}, seats: { max: 8 },
  globals: { starts: t.int(), total: t.int(), dice: t.int(), other: t.number(), ${globals} },
  tables: { sums: t.table({ player: t.owner(), count: t.int() }) },
  saved: { count: t.int() },
  inputs: { add: {}, trick: {} },
  serverInputs: { gift: { amount: t.int() } },
  ${schema}
}).rules({
  start(world) { world.globals.starts++; },
  join(world, player, profile) {
    world.tables.sums.add({ player, count: world.saved(player).count });
    ${parts.join ?? ''}
  },
  ${tickMs ? `tick(world) { world.globals.dice = world.random.int(0, 1e9); ${parts.tick ?? ''} },` : ''}
  on: {
    add(world, player) {
      world.globals.total += ${step};
      world.globals.dice = world.random.int(0, 1e9);
      world.score(player, 1);
      world.save(player, { count: ++world.tables.sums.ownedBy(player)[0].count });
    },
    trick(world, player) {
      ${parts.trick ?? ''}
    },
  },
  onServer: {
    gift(world, { amount }) {
      if (amount < 0) return { reject: 'No debts' };
      world.globals.other += amount;
    },
  },
  outside: {
    admit: ({ request }) => (request === 'pid' ? { reject: 'pid ' + process.pid } : {}),
    ${outside}
  },
  text: { open: (client) => ({ receive() {
    client.send('add');
    client.write('player ' + client.player + ' total ' + client.view().globals.total + '\\n');
  } }) },
  ${rules}
});
`;
}

/** Writes one ledger for each set of parts. `rewrite` changes a game's file. */
export function ledgers(...games: Parameters<typeof ledger>[0][]) {
  const folder = scratchFolder();
  const pathOf = (id = 'ledger') => join(folder, `${id}.ts`);
  const rewrite = (parts) => {
    writeFileSync(pathOf(parts.id), ledger(parts));
    return pathOf(parts.id);
  };
  const paths = games.map(rewrite);
  const lineOf = (text: string, id?: string) =>
    readFileSync(pathOf(id), 'utf8')
      .split('\n')
      .findIndex((line) => line.includes(text)) + 1;
  return { paths, flags: ['--games', paths.join()], rewrite, lineOf };
}

/** A new guest, seated in a game. `statuses` collects each change to their connection. */
export async function playerOn(server, game = 'ledger') {
  const session = await sessionOn(server);
  const statuses = [];
  session.onStatus((status) => statuses.push(status));
  return { session, statuses, seat: await session.play(game) };
}

export async function operatorOn(server) {
  const session = await sessionOn(server);
  await session.signIn('mario', 'Its-aMe');
  return session;
}

/** Adds to the ledger, and fails unless each is acknowledged. */
export async function add(seat, times = 1) {
  for (let i = 0; i < times; i++) {
    const result = await seat.send('add');
    if (!result.ok) throw new Error(result.reason);
  }
}

/** Waits until a seat's world takes inputs, with one that changes nothing in a ledger without a trick. */
export function answering(seat) {
  return until(async () => (await seat.send('trick')).ok);
}

/** Runs something that restarts a seat's world, and waits for the seat's first frame after that. */
export async function throughRestart(seats, action) {
  const before = seats.map((seat) => seat.notice.epoch);
  const result = await action();
  await until(() => seats.every((seat, i) => seat.notice.epoch > before[i] && seat.status === 'playing'));
  return result;
}

/** The process id of the host that runs a ledger world. */
export async function hostOf(server, world: number) {
  const session = await sessionOn(server);
  const refusal = await session.join(world, { spectate: true, request: 'pid' }).catch((error) => error.message);
  session.close();
  return Number(/pid (\d+)/.exec(refusal)[1]);
}
