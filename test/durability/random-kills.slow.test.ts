import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/client/node.js';
import { SeededRandom } from '../../src/game/random.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { replay } from '../../src/world/journal/verify-replay.js';
import { ledgers, operatorOn, playerOn } from '../fixtures/ledger.js';
import { scratchFolder, serverProcess } from '../support/process/servers.js';
import { recordsIn, savedCount, scoresIn, sql } from '../support/stored.js';
import { until } from '../support/until.js';

const KILLS = 50;
const GAMES = ['turns', 'ticks'];

/** All that clients were told. An entry is made only after its answer has come. */
class Acknowledged {
  readonly worlds: number[] = [];
  readonly doomed = new Set<number>();
  readonly killed: number[] = [];
  readonly accounts: { id: number; name: string | null }[] = [];
  /** The last thing that each visitor was told of their seat, unless a change to it was under way. */
  readonly seats = new Map<number, { world: number; seated: boolean }>();
  /** By account, the inputs to turn-based worlds. */
  readonly adds = new Map<number, number>();

  added(account: number) {
    this.adds.set(account, (this.adds.get(account) ?? 0) + 1);
  }
}

/** Takes a new account through a world's whole life. */
async function visit(url: string, operator, game: string, name: string | null, told: Acknowledged, answered) {
  const session = await connect(url, { reconnectMs: 0, link: 'websocket' });
  try {
    if (name) told.accounts.push({ id: (await session.register(name, 'a-long-password')).id, name });
    const { id: world } = await (name ? session : operator).run(game);
    answered(told.worlds.push(world));
    for (let stay = 0; stay < 2; stay++) {
      told.seats.delete(session.account?.id);
      const seat = await session.join(world);
      const account = session.account.id;
      if (!name && !stay) told.accounts.push({ id: account, name });
      answered(told.seats.set(account, { world, seated: true }));
      if ((await seat.send('add')).ok && game === 'turns') told.added(account);
      told.seats.delete(account);
      await seat.leave();
      // A leave settles also when the connection is lost, so a further command proves that it was answered.
      await session.games();
      answered(told.seats.set(account, { world, seated: false }));
    }
    told.seats.delete(session.account.id);
    told.doomed.add(world);
    await operator.kill(world);
    answered(told.killed.push(world));
  } finally {
    session.close();
  }
}

/** Replays every world from its first record, and checks the store against that and against what clients were told. */
async function audit(data: string, bundles: string, told: Acknowledged, states: Map<number, object>) {
  const load = async (hash) => new LoadedGame((await import(join(bundles, `${hash}.mjs`))).default, hash);
  const worlds = new Map(sql(data, 'select * from worlds').map((row) => [row.id, row]));
  for (const { id, level, end_cause } of worlds.values()) {
    const records = recordsIn(data, id);
    expect([null, 'killed']).toContain(end_cause);
    if (!records.length || states.get(id)?.final) continue;
    // Each recovery wrote a checkpoint, whose hash the replay checks. A second snapshot would restart it instead.
    expect(records.filter(({ kind }) => kind === 'snapshot')).toHaveLength(1);
    const result = await replay({ level, records }, load);
    expect(result).toMatchObject({ outcome: 'matched', gaps: [], state: { globals: { starts: 1 } } });
    expect(scoresIn(data, id)).toBe(result.state.globals.total);
    states.set(id, { ...result.state, final: end_cause !== null });
  }
  for (const id of told.worlds) if (!told.doomed.has(id)) expect(worlds.get(id).end_cause).toBeNull();
  for (const id of told.killed) expect(worlds.get(id).end_cause).toBe('killed');
  expect(new Set(told.worlds).size).toBe(told.worlds.length);
  expect(new Set(told.accounts.map(({ id }) => id)).size).toBe(told.accounts.length);
  expect(sql(data, 'select id, name from accounts')).toEqual(expect.arrayContaining(told.accounts));
  for (const [account, { world, seated }] of told.seats)
    expect(states.get(world).players.some((player) => player.account === account)).toBe(seated);
  told.seats.clear();
  const scores = sql(data, 'select account_id, count(*) as n from scores group by account_id');
  const scored = new Map(scores.map(({ account_id, n }) => [account_id, n]));
  expect(sql(data, 'select account_id from saved')).toHaveLength(scored.size);
  for (const [account, n] of scored) expect(savedCount(data, account)).toBe(n);
  for (const [account, adds] of told.adds) expect(scored.get(account)).toBeGreaterThanOrEqual(adds);
}

test(`a loaded server loses nothing acknowledged through ${KILLS} kills`, { timeout: 900_000 }, async () => {
  const random = new SeededRandom(new Uint8Array(32).fill(7));
  const rules = 'durability: { snapshotMs: 500 },';
  const games = ledgers({ id: 'turns', rules }, { id: 'ticks', tickMs: 20, rules });
  let server = await serverProcess(...games.flags);
  const { url, data, again } = server;
  const told = new Acknowledged();
  const states = new Map();
  const operator = await operatorOn(server);
  const players = [];
  for (const game of [...GAMES, ...GAMES]) players.push({ game, sent: 0, ...(await playerOn(server, game)) });
  let visitors = 0;
  let alive = false;
  onTestFinished(() => void (alive = false));

  for (let round = 0; round < KILLS; round++) {
    alive = true;
    const { promise: killed, kill } = killSwitch(() => {
      alive = false;
      return server.stop();
    });
    let answersLeft = random.int(1, 120);
    const delay = random.int(0, 20);
    const answered = () => void (--answersLeft === 0 && setTimeout(kill, delay));
    const playing = players.map(async (player) => {
      while (alive) {
        player.sent++;
        if (!(await player.seat.send('add')).ok) return;
        answered(player.game === 'turns' && told.added(player.session.account.id));
      }
    });
    // Its commands would wait through a restart, and then run in the next round.
    const thisRound = Object.fromEntries(
      ['run', 'kill'].map((name) => [name, (what) => (alive ? operator[name](what) : Promise.reject(new Error()))]),
    );
    const visiting = GAMES.map(async (game, i) => {
      while (alive) {
        const name = (round + i) % 4 ? null : `visitor${++visitors}`;
        await visit(url, thisRound, game, name, told, answered).catch((error) => {
          if (alive) throw error;
        });
      }
    });
    await Promise.all([killed, ...playing, ...visiting]);
    expect(server.log()).not.toMatch(/Error|does not replay/);

    const copy = scratchFolder();
    for (const name of ['tickwell.db', 'tickwell.db-wal'])
      if (existsSync(join(data, name))) copyFileSync(join(data, name), join(copy, name));
    [server] = await Promise.all([serverProcess(...again), audit(copy, join(data, 'bundles'), told, states)]);
    await until(() => players.every(({ seat }) => seat.status === 'playing'));
    for (const { game, seat, session, sent } of players) {
      const { globals, tables } = states.get(seat.world);
      expect(seat.state.globals.total).toBe(globals.total);
      if (game === 'turns') expect(seat.state.globals.dice).toBe(globals.dice);
      expect(seat.mine.sums).toEqual(tables.sums.filter(({ player }) => player === seat.player));
      expect(seat.mine.sums[0].count).toBe(savedCount(copy, session.account.id));
      expect(seat.mine.sums[0].count).toBeLessThanOrEqual(sent);
    }
    const listed = (await operator.worlds()).map(({ id }) => id);
    expect(listed).toEqual(expect.arrayContaining(told.worlds.filter((id) => !told.doomed.has(id))));
    expect(listed.filter((id) => told.killed.includes(id))).toEqual([]);
    // The worlds that visitors left behind live through a few more kills.
    for (const id of listed.slice(GAMES.length, -6)) {
      told.doomed.add(id);
      await operator.kill(id);
      told.killed.push(id);
    }
    rmSync(copy, { recursive: true });
  }
  expect(told.accounts.some(({ name }) => name)).toBe(true);
  expect(told.killed.length).toBeGreaterThan(0);
});

function killSwitch(action: () => Promise<unknown>) {
  let kill: () => void;
  const promise = new Promise((resolve) => {
    kill = () => resolve(action());
  });
  return { promise, kill };
}
