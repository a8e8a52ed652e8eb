import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { throwawayNats } from '../../scripts/throwaway/nats.js';
import { throwawayPostgres } from '../../scripts/throwaway/postgres.js';
import { reservePort } from '../../scripts/throwaway/server-process.js';
import { Stage } from '../harness/processes.js';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const TIMEOUT_MS = 120_000;

export async function until(what, condition) {
  for (const end = performance.now() + TIMEOUT_MS; !(await condition()); await sleep(5))
    if (performance.now() > end) throw new Error(`Gave up waiting for ${what}`);
}

function cpuIn(folder, fields) {
  const jiffies = readFileSync(`${folder}/stat`, 'utf8')
    .split(') ')[1]
    .split(' ')
    .slice(11, 11 + fields);
  return 10 * jiffies.reduce((sum, count) => sum + Number(count), 0);
}

/** The processor time of a process's main thread so far, in milliseconds. */
export const mainCpuOf = (pid) => cpuIn(`/proc/${pid}/task/${pid}`, 2);

/** The same for all its threads, and its ended children. */
export const ownCpuOf = (pid) => cpuIn(`/proc/${pid}`, 4);

/** The same with its running children. */
export function cpuOf(pid) {
  const family = execFileSync('ps', ['-o', 'pid=', '-p', pid, '--ppid', pid], { encoding: 'utf8' }).match(/\d+/g);
  return family.reduce((sum, member) => sum + ownCpuOf(member), 0);
}

/** Runs `use` with an empty PostgreSQL that syncs its commits, a NATS, and a way to start servers of this game on them. */
export async function onSite(source, use) {
  const stage = new Stage();
  const postgres = await throwawayPostgres({ settings: { fsync: 'on', shared_buffers: '128MB' } });
  const nats = await throwawayNats();
  try {
    const database = await postgres.newDatabase();
    const game = join(stage.folder, 'game.js');
    writeFileSync(game, source);
    const tickwell = (...args) => stage.start([process.execPath, CLI, ...args], {});

    /** Without a role, the server stands alone. */
    async function start(role, flags = []) {
      const { port, claim } = await reservePort();
      claim.close();
      const [url, data] = [`http://127.0.0.1:${port}`, join(stage.folder, String(port))];
      const own = ['--data', data, '--port', '0', '--http-port', port, '--no-webrtc', '--no-shed-load', '--hosts', '1'];
      const cluster = role ? ['--nats', nats.url, '--role', role, '--public-url', url] : [];
      const child = tickwell('serve', '--games', game, '--database', database, ...own, ...cluster, ...flags);
      await until('a server', () => child.output.includes('Data in ') || child.exitCode !== null);
      if (child.exitCode !== null) throw new Error(child.output);
      return { url, data, pid: child.pid, kill: () => process.kill(-child.pid, 'SIGKILL') };
    }
    return await use({ start, tickwell, database, postgres, nats });
  } finally {
    await stage.end();
    await Promise.all([postgres.remove(), nats.remove()]);
  }
}
