// Starts a throwaway PostgreSQL, NATS and three nodes on loopback. Flags go to every node. Ctrl-C removes it all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { throwawayNats } from './throwaway/nats.js';
import { throwawayPostgres } from './throwaway/postgres.js';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const NAMES = ['a', 'b', 'c'];

const flags = process.argv.slice(2);
const ports = { port: { type: 'string', default: '9999' }, 'http-port': { type: 'string', default: '8080' } };
const { values } = parseArgs({ args: flags, options: ports, strict: false });
/** Each node's ports are one above those of the node before. */
const portOf = (flag, i) => String(Number(values[flag]) ? Number(values[flag]) + i : values[flag]);

const folder = mkdtempSync(join(tmpdir(), 'tickwell-cluster-'));
const servers = [];
const nodes = [];
let stopping;

async function removeAll(code) {
  for (const { child } of nodes) child.kill('SIGKILL');
  await Promise.all(nodes.map(({ exited }) => exited));
  await Promise.all(servers.map((server) => server.remove()));
  rmSync(folder, { recursive: true, force: true });
  process.exit(code);
}

function stop(code) {
  stopping ??= removeAll(code);
  return stopping;
}

async function startNode(name, i, env) {
  const [data, httpPort] = [join(folder, name), portOf('http-port', i)];
  const own = ['--node-name', name, '--data', data, '--port', portOf('port', i), '--http-port', httpPort];
  if (httpPort !== '0') own.push('--public-url', `http://127.0.0.1:${httpPort}`);
  const args = [CLI, 'serve', '--demo', '--hosts', '1', ...flags, ...own];
  const child = spawn(process.execPath, args, {
    env: { TICKWELL_LOG_FORMAT: 'text', ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const node = { name, data, child, exited: once(child, 'close') };
  nodes.push(node);
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      createInterface(stream).on('line', (line) => {
        console.log(`${name} | ${line}`);
        node.url ??= /(?:WebSocket|metrics) at (http:[^\s"]+)/.exec(line)?.[1];
        if (line.includes('Data in ')) resolve();
      });
    }
    node.exited.then(() => reject(new Error(`Node ${name} did not start`)));
  });
  node.exited.then(() => stopping || console.log(`Node ${name} has stopped`));
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(0));
try {
  for (const start of [throwawayPostgres, throwawayNats]) servers.push(await start());
  const env = { TICKWELL_DATABASE: await servers[0].newDatabase(), TICKWELL_NATS: servers[1].url };
  for (const [i, name] of NAMES.entries()) await startNode(name, i, env);
  console.log('\nThe cluster is up. Ctrl-C stops it and deletes its data.');
  for (const { name, url, child, data } of nodes)
    console.log(`  ${name}: ${url ?? ''}  process ${child.pid}  --data ${data}`);
  console.log('To add a node, run tickwell serve with its own --data and ports, and these variables:');
  for (const [variable, value] of Object.entries(env)) console.log(`  ${variable}=${value}`);
} catch (error) {
  if (!stopping) console.error(`Error: ${error.message}`);
  await stop(1);
}
