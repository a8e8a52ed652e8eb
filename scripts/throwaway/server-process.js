import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export const LOOPBACK = '127.0.0.1';
/** Below the ports that the system hands out, so that no connection takes a server's port while it is stopped. */
const PORTS = [25_000, 26_000];
const START_MS = 60_000;
const LOG_CHARACTERS = 20_000;

/**
 * Reads the id of each process that is started, and an empty line when it has ended. The pipe closes however this
 * process ends, even by SIGKILL. The keeper then ends the server, which may be frozen, and deletes its folder.
 */
const KEEPER = `
  while read -r line; do pid=$line; done
  if [ -n "$pid" ] && kill -s "$2" "$pid"; then
    kill -s CONT "$pid"
    for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$pid" || break; sleep 1; done
  fi
  rm -rf "$1"`;

/** The first of the folders of PATH, and then of `others`, that holds a program. */
export function folderWith(program, others = []) {
  return [...(process.env.PATH ?? '').split(delimiter), ...others].find((folder) => existsSync(join(folder, program)));
}

/** A free TCP port. Its number is held on UDP, which tells other throwaway servers that it is taken. */
export async function reservePort(wanted) {
  for (let tries = 1; ; tries++) {
    const port = wanted || randomInt(...PORTS);
    const [claim, probe] = [createSocket('udp4').unref(), createServer()];
    try {
      await once(claim.bind(port, LOOPBACK), 'listening');
      await once(probe.listen(port, LOOPBACK), 'listening');
      await once(probe.close(), 'close');
      return { port, claim };
    } catch (error) {
      claim.close();
      if (wanted || tries === 100) throw new Error(`Port ${port} cannot be used: ${error.message}`);
    }
  }
}

/** A temporary folder, a port and a server that can be stopped and started on them. None outlives this process. */
export class ServerProcess {
  #log = '';
  #child;
  #exited;
  #removed;

  /** `killSignal` ends the server and all its children at once. */
  static async prepare(name, killSignal, wantedPort) {
    const { port, claim } = await reservePort(wantedPort);
    const folder = mkdtempSync(join(tmpdir(), `tickwell-${name}-`));
    const keeper = spawn('sh', ['-c', KEEPER, 'keeper', folder, killSignal.replace('SIG', '')], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    keeper.stdin.on('error', () => {});
    return Object.assign(new ServerProcess(), { name, killSignal, port, claim, folder, keeper });
  }

  get pid() {
    return this.#child?.pid;
  }

  /** The end of what the server has written since it was last started. */
  get log() {
    return this.#log;
  }

  /** Resolves once the server has written `readyText`. Does nothing if it runs. */
  async start(program, args, readyText, options = {}) {
    if (this.#removed) throw new Error(`This ${this.name} has been removed`);
    if (this.#child) return;
    // In a group of its own, Ctrl-C does not reach it, so that what uses it can be stopped first.
    const child = spawn(program, args, {
      ...options,
      cwd: this.folder,
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.keeper.stdin.write(`${child.pid ?? ''}\n`);
    this.#child = child;
    this.#log = '';
    child.on('error', (error) => (this.#log += error.message));
    this.#exited = new Promise((resolve) => child.on('close', resolve)).then(() => {
      this.#child = undefined;
      this.keeper.stdin.write('\n');
    });
    const ready = new Promise((resolve) => {
      child.stderr.setEncoding('utf8').on('data', (text) => {
        this.#log = this.#log.slice(-LOG_CHARACTERS) + text;
        if (this.#log.includes(readyText)) resolve(true);
      });
    });
    const timer = setTimeout(() => child.kill(this.killSignal), START_MS);
    const started = await Promise.race([ready, this.#exited]);
    clearTimeout(timer);
    if (!started) throw new Error(`${this.name} did not start:\n${this.#log}`);
  }

  async stop(signal) {
    this.#child?.kill(signal);
    this.#child?.kill('SIGCONT');
    await this.#exited;
  }

  remove() {
    this.#removed ??= this.stop(this.killSignal).then(async () => {
      this.claim.close();
      this.keeper.stdin.end();
      if (this.keeper.exitCode === null && this.keeper.signalCode === null) await once(this.keeper, 'exit');
    });
    return this.#removed;
  }
}
