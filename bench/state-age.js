// How old the newest state that a client holds is, over WebSocket and over datagrams, with real packet loss.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { ADDRESSES, TwoHosts, whatIsMissing } from './two-hosts.js';

/** After a change of loss, the time that both ends get to adapt before the measurement. */
const SETTLE_MS = 3000;
const START_LIMIT_MS = 40_000;
const HTTP_PORT = '8080';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLI = beside('../dist/cli/main.js');
const percent = (share) => `${(100 * share).toFixed(1)}%`;

const between = (min, max) => (text) => {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
};

const { seconds, roundTrip, loss, clients } = new Command('npm run bench:state-age --')
  .description('Measure state age between two network namespaces. Needs Linux and root.')
  .option('--seconds <s>', 'the length of each of the two measurements', between(1, 600), 50)
  .option('--round-trip <ms>', 'the delay to add, half each way; 0 needs no vde programs', between(0, 1000), 150)
  .option('--loss <percent>', 'the packets lost each way in the second measurement', between(1, 50), 10)
  .option('--clients <count>', 'the clients on each kind of link', between(1, 20), 4)
  .parse()
  .opts();

async function measure(hosts) {
  await hosts.build(roundTrip);
  const server = hosts.start('server', [
    ...[
      process.execPath,
      CLI,
      'serve',
      '--host',
      ADDRESSES.server,
      '--http-port',
      HTTP_PORT,
      '--no-webrtc',
      '--no-shed-load',
    ],
    ...['--data', join(hosts.folder, 'data'), '--games', beside('state-age-game.js')],
  ]);
  while (!server.output.includes('Data in ')) await pause(50);
  const url = `http://${ADDRESSES.server}:${HTTP_PORT}`;
  const players = hosts.start('client', [process.execPath, beside('state-age-clients.js'), url, String(clients)], {
    ipc: true,
  });
  await once(players, 'message');

  console.log(`State age in ms: ${roundTrip} ms round trip added, ${clients} clients a link, ${seconds} s a row\n`);
  console.log('| Link | Loss set | Counted down, up | p50 | p99 | Worst | Time on that link | Reconnects |');
  console.log('| --- | --- | --- | --- | --- | --- | --- | --- |');
  for (const lost of [0, loss]) {
    hosts.setLoss(lost / 100);
    await pause(SETTLE_MS);
    players.send(seconds * 1000);
    const [results] = await once(players, 'message');
    const counted = ['client', 'server'].map((side) => percent(hosts.countedLoss(side))).join(', ');
    for (const { link, p50, p99, worst, onLink, reconnects } of results) {
      const name = link === 'udp' ? 'Datagrams' : 'WebSocket';
      console.log(`| ${[name, `${lost}%`, counted, p50, p99, worst, percent(onLink), reconnects].join(' | ')} |`);
    }
  }
}

const missing = [...whatIsMissing(roundTrip > 0), ...(existsSync(CLI) ? [] : ['a build (npm run setup)'])];
if (missing.length) {
  console.error(`This benchmark needs:\n${missing.map((line) => `- ${line}`).join('\n')}`);
  process.exit(1);
}

let stop;
const stopped = new Promise((_, reject) => (stop = reject));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () =>
    stop(Object.assign(new Error('Interrupted'), { exitCode: 128 + constants.signals[signal] })),
  );
}
process.stdout.on('error', stop);
const limitMs = START_LIMIT_MS + 2 * (SETTLE_MS + seconds * 1000);
setTimeout(() => stop(new Error(`Not finished after ${limitMs / 1000} s, so it was stopped`)), limitMs);

const hosts = new TwoHosts(stop);
try {
  await Promise.race([measure(hosts), stopped]);
} catch (error) {
  console.error(error.message);
  process.exitCode = error.exitCode ?? 1;
} finally {
  await hosts.remove();
}
process.exit();
