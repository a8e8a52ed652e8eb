import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const file = (name) => fileURLToPath(new URL(`../servers/${name}.js`, import.meta.url));
const peer = (name, client) => ({ name, client, hasState: true, args: (load) => [file(name), JSON.stringify(load)] });

/** Node's arguments for `tickwell serve` on free ports, with its data in a folder. */
export function serveArgs(cli, folder, flags = []) {
  return [cli, 'serve', '--port', '0', '--http-port', '0', '--data', join(folder, 'data'), ...flags];
}

/**
 * `args` are Node's arguments to start the server, and `client` names its file in clients/. `runs` says on which loads,
 * and `mayBeWrong` on which a failed state check is reported beside the figures, and does not end the benchmark.
 */
export const SERVERS = {
  tickwell: {
    name: 'tickwell',
    client: 'tickwell',
    hasState: true,
    args(load, folder, cli) {
      const game = load.builtIn ?? join(folder, 'game.js');
      const source = `import { gameFor } from ${JSON.stringify(file('tickwell-game'))};\n`;
      if (!load.builtIn) writeFileSync(game, `${source}export default gameFor(${JSON.stringify(load)});\n`);
      // The loads go past capacity on purpose, and one account runs all the idle worlds.
      const unlimited = ['--no-shed-load', '--account-worlds', '0', '--commands-per-second', '0'];
      const tls = load.tls ? ['--tls-cert', load.tls.cert, '--tls-key', load.tls.key] : [];
      return serveArgs(cli, folder, ['--games', game, ...unlimited, ...tls, ...(load.flags ?? [])]);
    },
  },
  // It sends each patch from one buffer with no copy. A TLS socket may still hold that when a late room ticks again.
  colyseus: { ...peer('colyseus', 'colyseus'), mayBeWrong: ({ tls }) => !!tls },
  cbor: { ...peer('cbor', 'plain'), runs: ({ name }) => name === 'room' },
  floor: { ...peer('floor', 'plain'), hasState: false },
  lean: { ...peer('lean', 'plain'), hasState: false, runs: ({ tls }) => !tls },
};

export const OVER_UDP = { ...SERVERS.tickwell, name: 'tickwell-udp', link: 'udp' };
