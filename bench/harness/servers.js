import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const file = (name) => fileURLToPath(new URL(`../servers/${name}.js`, import.meta.url));
const peer = (name, client) => ({ name, client, hasState: true, args: (load) => [file(name), JSON.stringify(load)] });

/** `args` are Node's arguments to start the server, and `client` names its file in clients/. */
export const SERVERS = {
  tickwell: {
    name: 'tickwell',
    client: 'tickwell',
    hasState: true,
    args(load, folder, cli) {
      const game = load.builtIn ?? join(folder, 'game.js');
      const source = `import { gameFor } from ${JSON.stringify(file('tickwell-game'))};\n`;
      if (!load.builtIn) writeFileSync(game, `${source}export default gameFor(${JSON.stringify(load)});\n`);
      return [cli, 'serve', '--port', '0', '--http-port', '0', '--data', join(folder, 'data'), '--games', game];
    },
  },
  colyseus: peer('colyseus', 'colyseus'),
  cbor: { ...peer('cbor', 'plain'), onlyLoad: 'room' },
  floor: { ...peer('floor', 'plain'), hasState: false },
};
