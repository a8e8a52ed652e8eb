import { writeFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { SeededRandom } from '../../src/game/random.js';
import { seedFrom } from '../../src/testing/test-host.js';
import { sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { control, Faults } from './faults.js';

/** `npm run chaos` sets these. Without them, a test runs its short form. */
export const chaosKills = (short: number) => Number(process.env.CHAOS_KILLS ?? short);
const SEED = process.env.CHAOS_SEED ?? '1';
export const CHAOS_TIMEOUT = { timeout: 120_000 + 30_000 * chaosKills(10) };
export const CHAOS_FLAGS = ['--sleep-seconds', '1', '--guest-lasting-worlds', '0'];
const PATIENCE_MS = 90_000;

/** `onSeat` misses a seat that closes before its first frame, so the session is asked why it has none. */
const standing = ({ account, status, seat, lastClosing }) =>
  `Account ${account?.id} is ${status}, and ${seat ? `${seat.status} in world ${seat.world} of ${seat.schema.id}` : `has no seat: ${JSON.stringify(lastClosing)}`}`;

/** The games that are played through the faults. */
export interface Cast {
  /** A copy of them, and its files of rules. */
  readonly folder: string;
  readonly rules: string[];
  readonly bots: number;
  /** The most moves that the bots make between two faults, but for a lull. */
  readonly movesPerFault: number;
  /** Seats the bots. */
  enter(sessions: object[]): Promise<void>;
  /** One bot's next move, in whatever seat it has. Returns whether the world took it. */
  act(session: object, random: SeededRandom): Promise<boolean>;
  /** Once the bots have stopped and all mail is delivered. Returns what was done, for the report. */
  audit(context: object): Promise<object>;
}

/** Gives the function that reads a world's tables, hidden ones too. */
async function inspector(node) {
  const admin = await sessionOn(node);
  await admin.register('Auditor', 'a long password');
  await tickwell('users', 'role', 'Auditor', 'admin', '--data', node.data).exited;
  const headers = { authorization: `Bearer ${admin.token}` };
  return async (world: number) =>
    (await (await fetch(`${node.url}/api/admin/worlds/${world}`, { headers })).json()).tables;
}

/** Has bots play while their servers are killed, and then checks what must hold in any game. `sql` reads the database. */
export async function runChaos(cast: Cast, nodes, sql, kills: number) {
  const randomFor = (use: number) => new SeededRandom(seedFrom(SEED, use));
  const random = randomFor(0);
  const faults = new Faults(nodes, cast.rules, random);
  const options = { reconnectMs: 600_000, retryMs: 600_000 };
  const sessions = await Promise.all(
    Array.from({ length: cast.bots }, (_, i) => sessionOn(nodes[i % nodes.length], options)),
  );
  const lostSeats: string[] = [];
  let transfers = 0;
  for (const session of sessions) {
    session.onSeat(async (seat) => {
      const { code, message } = await seat.closed;
      if (code === 'transferred') transfers++;
      else if (isPlaying) lostSeats.push(`Account ${session.account?.id} in world ${seat.world}: ${code}, ${message}`);
    });
  }
  let isPlaying = false;
  let moves = 0;
  onTestFinished(() => void (isPlaying = false));
  await cast.enter(sessions);

  isPlaying = true;
  const isSeated = ({ seat }) => seat?.status === 'playing';
  const lastMoved = sessions.map(() => performance.now());
  const stuck = () => sessions.filter((_, i) => performance.now() - lastMoved[i] > PATIENCE_MS);
  const playing = sessions.map(async (session, i) => {
    const own = randomFor(i + 1);
    while (isPlaying) {
      await until(() => !isPlaying || isSeated(session), 600_000);
      lastMoved[i] = performance.now();
      if (isPlaying && (await cast.act(session, own))) moves++;
      // A refusal that comes at once must not keep the event loop from turning.
      else await new Promise(setImmediate);
    }
  });
  const explained = (work: Promise<unknown>) =>
    work.catch(async (cause) => {
      const mail = JSON.stringify(await sql('select id, to_world, kind, reason from mail order by id limit 10'));
      if (process.env.CHAOS_LOG) writeFileSync(process.env.CHAOS_LOG, faults.log);
      const trouble = faults.log
        .split('\n')
        .filter(
          (line) =>
            !/connected|started$|ended: |runs here|listening|WebRTC|Text lobby|^Games|in reach|orkers?:/.test(line),
        );
      throw new Error(
        `Seed ${SEED}, after ${JSON.stringify(faults.counts)}\n${[...lostSeats, ...sessions.map(standing), mail].join('\n')}\n${trouble.slice(-25).join('\n')}`,
        { cause },
      );
    });

  async function strikeAndAudit() {
    while (faults.kills < kills) {
      // Now and then there is a lull, long enough for worlds to fall asleep.
      const goal = moves + random.int(1, cast.movesPerFault) + (random.int(0, 4) ? 0 : 5 * cast.movesPerFault);
      await until(() => moves >= goal || lostSeats.length || stuck().length, 2 * PATIENCE_MS);
      expect([...lostSeats, ...stuck().map(standing)]).toEqual([]);
      await faults.strike();
    }
    await until(() => sessions.every(isSeated) || lostSeats.length, PATIENCE_MS);
    expect(lostSeats).toEqual([]);
    isPlaying = false;
    await Promise.all(playing);
    const ask = (command: string, body = {}) => control(nodes[0], command, body);
    const settled = () =>
      until(async () => !(await sql('select id from mail')).length && sessions.every(isSeated), PATIENCE_MS);
    await settled();
    const done = await cast.audit({ sessions, ask, inspect: await inspector(nodes[0]) });
    expect(
      await sql(
        'select game, key from worlds where key is not null and ended_at is null group by game, key having count(*) > 1',
      ),
    ).toEqual([]);
    expect(await sql("select id, end_reason from worlds where end_cause not in ('finished', 'empty')")).toEqual([]);
    expect(await sql('select world_id, rule, message from failures')).toEqual([]);
    expect(faults.log).not.toMatch(/does not replay|A command failed|Uncaught/);
    expect(transfers).toBeGreaterThan(0);
    if (process.env.CHAOS_KILLS)
      console.log(JSON.stringify({ seed: SEED, faults: faults.counts, moves, transfers, ...done }));
  }
  await explained(strikeAndAudit());
}
