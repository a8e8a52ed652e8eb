// Finds the Node that all servers run on, and installs what they need under it.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const COLYSEUS_NODE = 22;
const BENCH = join(ROOT, 'bench');
const CACHE = join(BENCH, '.cache');

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const versionOf = (folder, name) => JSON.parse(read(join(folder, 'node_modules', name, 'package.json'))).version;

function describe(program) {
  const script = 'JSON.stringify([process.execPath, process.versions.node, process.versions.modules])';
  const { status, stdout } = spawnSync(program, ['-p', script], { encoding: 'utf8', timeout: 20_000 });
  if (status !== 0) return undefined;
  const [path, version, abi] = JSON.parse(stdout);
  return { path, version, abi, runsColyseus: Number.parseInt(version, 10) >= COLYSEUS_NODE };
}

/** Runs an installer. Its output goes to stderr, so that stdout holds only results. */
function install(what, command, args, options) {
  console.error(`${what}…`);
  const { status } = spawnSync(command, args, { stdio: ['ignore', 2, 2], timeout: 900_000, ...options });
  if (status !== 0) throw new Error(`${what} failed: \`${command} ${args.join(' ')}\` says why, above`);
}

function nodeFromCondaForge() {
  const prefix = join(CACHE, 'node');
  const program = join(prefix, 'bin/node');
  if (!existsSync(program) && spawnSync('micromamba', ['--version']).status === 0) {
    const args = ['create', '-yq', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24'];
    try {
      install('Installing Node 24 in bench/.cache, for Colyseus', 'micromamba', args);
    } catch (error) {
      console.error(error.message);
    }
  }
  return describe(program);
}

/** The Node that was asked for, or else the first that can run Colyseus, or else this one. */
export function findNode(asked) {
  if (asked) {
    const node = describe(asked);
    if (!node) throw new Error(`--node must name a Node program, and ${asked} is not one`);
    return node;
  }
  for (const program of [process.execPath, ...process.env.PATH.split(delimiter).map((dir) => join(dir, 'node'))]) {
    const node = existsSync(program) && describe(program);
    if (node?.runsColyseus) return node;
  }
  return nodeFromCondaForge() ?? describe(process.execPath);
}

function npm(what, node, cwd, args) {
  const env = { ...process.env, PATH: dirname(node.path) + delimiter + process.env.PATH, JOBS: 'max' };
  // npm may be set to build against the headers of the system's Node.
  const prefix = dirname(dirname(node.path));
  if (existsSync(join(prefix, 'include/node/node.h')))
    Object.assign(env, { npm_config_nodedir: prefix, npm_config_build_from_source: 'true' });
  install(what, 'npm', [...args, '--prefix', cwd], { cwd, env });
}

/** Installs the peers if need be, and returns the version of Colyseus. */
export function installPeers(node) {
  const stamp = join(BENCH, 'node_modules/.installed');
  const lock = read(join(BENCH, 'package-lock.json'));
  if (read(stamp) !== lock) {
    npm('Installing Colyseus in bench/', node, BENCH, ['ci', '--no-audit', '--no-fund']);
    writeFileSync(stamp, lock);
  }
  return versionOf(BENCH, '@colyseus/core');
}

/** The `tickwell` command, with an SQLite that loads in this Node. */
export function tickwellFor(node) {
  if (node.abi !== process.versions.modules)
    npm(`Checking SQLite for Node ${node.version}`, node, ROOT, ['run', '--silent', 'postinstall']);
  return join(ROOT, 'dist/cli/main.js');
}
