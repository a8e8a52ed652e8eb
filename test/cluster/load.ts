import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { writeBundle } from '../../src/supervisor/bundle-store.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { decodeStored } from '../../src/world/journal/records.js';
import { replay } from '../../src/world/journal/verify-replay.js';
import { ledgers, operatorOn } from '../fixtures/ledger.js';
import { scratchFolder, sessionOn } from '../support/process/servers.js';
import { recordsAmong } from '../support/stored.js';
import { until } from '../support/until.js';

const SEATS = 8;
const CONTENDERS = 12;
/** Paces the clients, so that they load the cluster and leave the machine to it. */
const PACE_MS = 20;

export const PARTS = {
  globals: 'mostSeated: t.int(), aways: t.int(),',
  join: 'world.globals.mostSeated = Math.max(world.globals.mostSeated, world.players.size);',
  rules: 'durability: { snapshotMs: 1000 }, away(world) { world.globals.aways++; },',
};

export const loadGames = () => ledgers({ ...PARTS, id: 'turns' }, { ...PARTS, id: 'ticks', tickMs: 40 });

/** Has the database note who writes each record, beside the owner and the fencing number that it has at that moment. */
const WITNESS = `create table witness (n serial, world bigint, fence bigint, writer text, owner text);
  create function note(world bigint) returns void language sql as $$
    insert into witness (world, fence, writer, owner)
      select worlds.id, fence, current_setting('application_name'), status::json->>'name'
      from worlds left join nodes on nodes.id = node_id where worlds.id = note.world $$;
  create function note_row() returns trigger language plpgsql as $$ begin
    perform note(new.world_id);
    return new;
  end $$;
  create function note_logged() returns trigger language plpgsql as $$ begin
    perform note(get_byte(new.entries, entry)) from generate_series(0, length(new.entries) - 1, 18) as entry;
    return new;
  end $$;
  create trigger note after insert on journal for each row when (new.entries is null) execute function note_row();
  create trigger note after insert on journal_log for each row execute function note_logged()`;

/**
 * Plays on a cluster until `audit`: in each of four worlds a player on each gateway scores without a break, and in a
 * fifth more people come and go than it has seats.
 */
export async function loadOn(cluster, gateways) {
  await cluster.sql(WITNESS);
  const operator = await operatorOn(gateways.at(-1));
  const worlds = [];
  for (const game of ['turns', 'turns', 'ticks', 'ticks', 'turns']) worlds.push(await operator.run(game));
  const crowded = worlds.pop().id;
  operator.close();
  let isOn = true;
  onTestFinished(() => void (isOn = false));

  const players = [];
  for (const { id, game } of worlds) {
    for (const gateway of gateways) {
      const session = await sessionOn(gateway);
      const player = {
        game,
        gateway,
        session,
        seat: await session.join(id),
        sent: 0,
        acked: 0,
        statuses: [],
        epochs: [],
      };
      session.onStatus((status) => player.statuses.push(status));
      players.push(player);
    }
  }
  const running = players.map(async (player) => {
    while (isOn) {
      player.sent++;
      if ((await player.seat.send('add')).ok) player.acked++;
      player.epochs.push(player.seat.notice.epoch);
      await pause(PACE_MS);
    }
  });

  const crowd = { joins: 0, refusals: 0 };
  const contenders = await Promise.all(
    Array.from({ length: CONTENDERS }, (_, i) => sessionOn(gateways[i % gateways.length])),
  );
  for (const session of contenders) {
    const contend = async () => {
      while (isOn) {
        const seat = await session.join(crowded).catch(({ code }) => void (code === 'world-full' && crowd.refusals++));
        if (seat) crowd.joins++;
        // A seat is kept until somebody has been turned away, so the world is always at its limit.
        const { refusals } = crowd;
        do await pause(10 * PACE_MS);
        while (seat && isOn && crowd.refusals === refusals);
        await seat?.leave();
      }
    };
    running.push(contend());
  }

  /** Waits until every player has had more inputs taken, and the crowd has changed seats. */
  async function progress() {
    const before = { acked: players.map(({ acked }) => acked), ...crowd };
    await until(() => players.every(({ acked }, i) => acked >= before.acked[i] + 10));
    await until(() => crowd.joins > before.joins && crowd.refusals > before.refusals);
  }

  async function audit() {
    await progress();
    isOn = false;
    await Promise.all(running);
    await expectOneOwnerAtATime(cluster);
    for (const { epochs } of players) expect(epochs).toEqual(epochs.toSorted((a, b) => a - b));
    const stateOf = replayer(cluster);
    expect((await stateOf(crowded)).globals.mostSeated).toBe(SEATS);
    const states = new Map();
    for (const { game, seat, session, sent, acked } of players) {
      const account = session.account.id;
      // A ticking world stores its steps a moment after it shows them.
      await until(async () => (await scoresOf(cluster, 'world_id', seat.world)) === seat.state.globals.total);
      if (!states.has(seat.world)) states.set(seat.world, await stateOf(seat.world));
      const { globals, tables, players: seated } = states.get(seat.world);
      expect(seated).toHaveLength(gateways.length);
      expect(seat.state.sums).toEqual(tables.sums);
      expect(seat.state.globals).toEqual({ ...globals, dice: game === 'turns' ? globals.dice : expect.any(Number) });
      const [{ data }] = await cluster.sql('select data from saved where account_id = $1', account);
      const scored = await scoresOf(cluster, 'account_id', account);
      expect([seat.mine.sums[0].count, decodeStored(data).count]).toEqual([scored, scored]);
      expect(scored).toBeLessThanOrEqual(sent);
      if (game === 'turns') expect(scored).toBeGreaterThanOrEqual(acked);
    }
    expect([...(await cluster.owners()).keys()]).toEqual([...worlds.map(({ id }) => id), crowded]);
  }

  await progress();
  return { players, progress, audit };
}

const scoresOf = async ({ sql }, column: string, id: number) =>
  (await sql(`select count(*) as n from scores where ${column} = $1`, id))[0].n;

async function expectOneOwnerAtATime({ sql }) {
  expect(await sql('select * from witness where writer <> owner')).toEqual([]);
  expect(await sql('select world, fence from witness group by 1, 2 having count(distinct writer) > 1')).toEqual([]);
  const steps = 'select world, fence - lag(fence) over (partition by world order by n) as step from witness';
  expect(await sql(`select * from (${steps}) as steps where step < 0`)).toEqual([]);
}

/** The result replays a world's whole journal, and gives the state that it leads to. */
function replayer({ sql }) {
  const folder = scratchFolder();
  const load = async (hash: string) => {
    const [{ code }] = await sql('select code from bundles where hash = $1', hash);
    await writeBundle(folder, { hash, code });
    return new LoadedGame((await import(join(folder, `${hash}.mjs`))).default, hash);
  };
  return async (world: number) => {
    const [{ level }] = await sql('select level from worlds where id = $1', world);
    const log = await sql('select * from journal_log');
    const records = recordsAmong(log, await sql('select * from journal where world_id = $1 order by seq', world));
    const { outcome, state } = await replay({ level, records }, load);
    expect([outcome, state.globals.starts]).toEqual(['matched', 1]);
    return state;
  };
}
