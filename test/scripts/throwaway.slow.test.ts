import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from '@nats-io/transport-node';
import { expect, onTestFinished, test } from 'vitest';
import { findPostgres } from '../../scripts/throwaway/postgres.js';
import { cannotRun } from '../support/process/programs.js';
import { natsServer } from '../support/services/nats.js';
import { postgresForFile, runSql } from '../support/services/postgres.js';
import { until } from '../support/until.js';

const database = postgresForFile();

test('PostgreSQL comes back on its port with its data, however it was stopped', async (context) => {
  const { postgres, url } = await database(context);
  await runSql(url, 'create table kept as select 7::bigint as n');
  for (const mode of ['immediate', 'fast'] as const) {
    await postgres.stop(mode);
    await expect(runSql(url, 'select 1')).rejects.toThrow('ECONNREFUSED');
    await postgres.start();
    expect(postgres.log().includes('automatic recovery')).toBe(mode === 'immediate');
    expect(await runSql(url, 'select n from kept')).toEqual([{ n: 7 }]);
  }
  await expect(runSql(await postgres.newDatabase(), 'select n from kept')).rejects.toThrow('does not exist');
});

test('NATS comes back on its port with its config', async (context) => {
  const nats = await natsServer(context, 'authorization { token: "sesame" }');
  await nats.restart('immediate');
  await expect(connect({ servers: nats.url })).rejects.toThrow(/authorization/i);
  const connection = await connect({ servers: nats.url, token: 'sesame' });
  expect(connection.info.port).toBe(nats.port);
  await connection.close();
  await expect(natsServer(context, 'nonsense: 1')).rejects.toThrow(/did not start[\s\S]*nonsense/);
});

test('a server and its folder go when the process that started it is killed', async (context) => {
  if (!findPostgres()) cannotRun(context, 'PostgreSQL is not installed');
  const script = `
    import { runSql, throwawayPostgres } from '${new URL('../../scripts/throwaway/postgres.js', import.meta.url)}';
    const { url } = await throwawayPostgres();
    console.log(JSON.stringify({ url, ...(await runSql(url, 'show data_directory'))[0] }));`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const { url, data_directory } = JSON.parse(String((await once(parent.stdout, 'data'))[0]));
  expect(existsSync(data_directory)).toBe(true);
  parent.kill('SIGKILL');
  await until(() => !existsSync(data_directory));
  await expect(runSql(url, 'select 1')).rejects.toThrow();
});
