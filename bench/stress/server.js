import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { METRICS_TOKEN } from './wires.js';

const pathOf = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));
export const CLI = pathOf('dist/cli/main.js');
const GAMES = ['arena', 'rps', 'rps-duel', 'snake', 'snake-pit'];

/** Waits until `condition` gives something truthy, and returns that, or nothing when the time is up. */
export async function until(condition, ms = 60_000) {
  for (const end = performance.now() + ms; performance.now() < end; await pause(100)) {
    const value = await condition();
    if (value) return value;
  }
}

/** A built-in game whose seats are held only briefly, so that a run need not wait for them. */
function gameFile(folder, id, changes) {
  const path = join(folder, `${id}.js`);
  const source = `import game from ${JSON.stringify(pathOf(`games/${id}/rules.ts`))};
    const seats = { ...game.schema.seats, holdMs: 2000 };
    export default { ...game, schema: { ...game.schema, seats, ...${JSON.stringify(changes)} } };`;
  writeFileSync(path, source);
  return path;
}

/**
 * `tickwell serve` on loopback. It believes the address that a client gives in `X-Forwarded-For`, so one process can
 * stand for many networks, and the limits on addresses apply.
 */
export async function startServer(stage, { flags, env, schema = {} }) {
  const data = join(stage.folder, 'data');
  const games = GAMES.map((id) => gameFile(stage.folder, id, schema)).join();
  const usual = [
    '--demo',
    '--port',
    0,
    '--http-port',
    0,
    '--trusted-proxies',
    '127.0.0.1',
    '--metrics-token',
    METRICS_TOKEN,
  ];
  const args = ['serve', '--log-format', 'text', '--data', data, '--games', games, ...usual, ...flags].map(String);
  const child = stage.start([process.execPath, CLI, ...args], { env });
  await until(() => child.output.includes('Data in ') || child.exitCode !== null);
  const [, port, url] = /listening at port (\d+)[\s\S]* at (http:\S+)\//.exec(child.output) ?? [];
  if (!url) throw new Error(`The server did not start:\n${child.output}`);
  const end = () => child.exitCode ?? child.signalCode;
  const fail = async (what) => {
    // The server's last words come a moment after its sockets have closed.
    await pause(1000);
    console.log(child.output);
    conclude(stage, [
      `${what}. The server ${end() === null ? 'runs' : `ended with ${end()}`}, and the end of its log is above`,
    ]);
  };
  process.once('uncaughtException', (error) => fail(error.stack)).on('uncaughtException', () => {});
  child.once('exit', () => fail('The server has ended'));
  return { child, data, at: { url, port: Number(port) } };
}

/** Stops the server, prints what is wrong, if anything, and ends the process to match. */
export function conclude(stage, faults) {
  stage.clear();
  console.log(faults.length ? faults.map((fault) => `FAILED: ${fault}`).join('\n') : 'Passed');
  process.exit(faults.length ? 1 : 0);
}
