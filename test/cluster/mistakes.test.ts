import { expect, test } from 'vitest';
import { add, ledgers, operatorOn, pauseOf, playerOn, playingAgain, throughRestart } from '../fixtures/ledger.js';
import { apiOf } from '../support/clients/api.js';
import { tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { clustersForFile, LONG_LEASE } from './setup.js';

const newCluster = clustersForFile();
const LONG = { timeout: 300_000 };
const tickMs = 20;
const TYPO = { tickMs, tick: 'if (world.globals.other) world.restok();' };

async function cluster(context, parts, flags: string[]) {
  const games = ledgers(parts);
  const { start, owners, sql } = await newCluster(context, [...games.flags, ...flags]);
  const first = await start('h1', 'host');
  const gateway = await start('g1', 'gateway');
  const order = (...words) => tickwell(...words, '--data', gateway.data).exited;
  const player = await playerOn(gateway);
  await add(player.seat, 2);
  return { games, start, owners, sql, first, gateway, order, ...player };
}

test('a paused world stays so through a failover, and a reload from any node mends it', LONG, async (context) => {
  const trick = "world.globals.total = 99; if (world.globals.total) throw new Error('Oops \\0');";
  const { games, start, first, gateway, order, seat, statuses } = await cluster(context, { ...TYPO, trick }, []);
  expect((await seat.send('trick')).reason).toContain('Oops');
  await start('h2', 'host');
  await order('send', '1', 'gift', '{"amount":1}');
  const reason = await pauseOf(seat);
  await order('users', 'role', 'mario', 'admin');
  const admin = apiOf(gateway, (await operatorOn(gateway)).token);
  const listed = async () => (await admin('GET /admin/failures?search=ledger')).body.items;
  await until(async () => (await listed())[0]?.state === 'paused');
  await throughRestart([seat], () => first.stop());
  expect([seat.paused, await seat.send('add')]).toEqual([reason, { ok: false, reason }]);
  expect(await listed()).toMatchObject([
    { rule: 'tick', count: 1, state: 'paused' },
    { rule: 'on.trick', count: 1 },
  ]);
  expect((await order('resume', '1')).stderr).toContain('has paused again');

  games.rewrite({ tickMs, step: 10 });
  expect((await order('reload')).stdout).toContain('Worlds resumed: 1');
  await playingAgain(seat);
  await add(seat);
  expect([seat.state.globals.total, statuses]).toEqual([12, []]);
});

test('a world goes back to its old code on the node that it has moved to', LONG, async (context) => {
  const { games, start, first, order, seat } = await cluster(context, { tickMs }, LONG_LEASE);
  const second = await start('h2', 'host');
  games.rewrite({ ...TYPO, step: 10 });
  await throughRestart([seat], () => order('reload'));
  await throughRestart([seat], () => first.stop('SIGTERM'));
  await order('send', '1', 'gift', '{"amount":1}');
  await until(() => second.log().includes('has gone back to its old code'));
  await playingAgain(seat);
  await add(seat);
  expect(seat.state.globals.total).toBe(3);
});

test('a world that has ended is brought back, less a player who has played on', LONG, async (context) => {
  const { games, gateway, order, session, seat } = await cluster(context, TYPO, [
    ...LONG_LEASE,
    '--pause-seconds',
    '1',
  ]);
  const mover = await playerOn(gateway);
  await order('send', '1', 'gift', '{"amount":1}');
  expect((await seat.closed).code).toBe('crashed');
  await mover.seat.closed;
  const elsewhere = await mover.session.play('ledger');
  games.rewrite({ tickMs });
  await throughRestart([elsewhere], () => order('reload'));
  expect((await order('resume', '1')).all).toBe('World 1 is brought back\n');
  const back = await session.join(1);
  expect([back.player, back.state.globals.total, back.state.sums.length]).toEqual([1, 2, 1]);
  await add(elsewhere);
});
