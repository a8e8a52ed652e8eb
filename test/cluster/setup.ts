import pg from 'pg';
import { onTestFinished, type TestContext } from 'vitest';
import { types } from '../../src/store/postgres/dialect.js';
import { keptPorts } from '../support/process/ports.js';
import { serverProcess } from '../support/process/servers.js';
import { natsServer } from '../support/services/nats.js';
import { postgresForFile } from '../support/services/postgres.js';

/** For tests in which no node dies, so that a slow machine moves no world. */
export const LONG_LEASE = ['--lease-ms', '60000'];

/** Call this at the top of a file. The result gives a test a database and a NATS of its own, to start nodes on. */
export function clustersForFile() {
  const newDatabase = postgresForFile();
  return async (context: TestContext, common: string[] = [], natsConfig?: string) => {
    const { postgres, url } = await newDatabase(context);
    const nats = await natsServer(context, natsConfig);
    const pool = new pg.Pool({ connectionString: url, max: 1, types }).on('error', () => {});
    onTestFinished(() => pool.end());
    const sql = async (text: string, ...values: unknown[]) => (await pool.query(text, values)).rows;

    async function start(name: string, role = 'all', ...flags: string[]) {
      const [port, httpPort] = (await keptPorts()).map(String);
      const node = await serverProcess(
        ...['--database', `${url}?application_name=${name}`, '--nats', nats.url, '--hosts', '1'],
        ...['--node-name', name, '--role', role, '--port', port, '--http-port', httpPort],
        ...['--public-url', `http://127.0.0.1:${httpPort}`, ...common, ...flags],
      );
      return { ...node, name };
    }

    /** By world, the name of the node that the database gives it. */
    async function owners() {
      const rows = await sql(`select worlds.id, status::json->>'name' as name
        from worlds left join nodes on nodes.id = node_id where ended_at is null order by 1`);
      return new Map(rows.map(({ id, name }) => [id, name]));
    }

    return { postgres, url, nats, sql, start, owners };
  };
}
