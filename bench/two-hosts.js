import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

/** Addresses reserved for documentation. Neither namespace has a route to any other. */
export const ADDRESSES = { server: '192.0.2.1', client: '192.0.2.2' };
const SIDES = Object.keys(ADDRESSES);

/** What this machine lacks for `TwoHosts`, a line for each. */
export function whatIsMissing(withDelay) {
  if (process.platform !== 'linux') return ['Linux, for network namespaces'];
  const folders = (process.env.PATH ?? '').split(delimiter);
  const packages = {
    ip: 'iproute2',
    nft: 'nftables',
    ...(withDelay && { vde_switch: 'vde-switch', wirefilter: 'vde-wirefilter' }),
  };
  const missing = Object.entries(packages)
    .filter(([program]) => !folders.some((folder) => existsSync(join(folder, program))))
    .map(([program, name]) => `${program} on the PATH (apt-get install ${name})`);
  if (withDelay && !existsSync('/dev/net/tun')) missing.push('/dev/net/tun, for the delay (or pass --round-trip 0)');
  if (process.getuid() !== 0) missing.push('root, to make network namespaces');
  return missing;
}

/** Two network namespaces, `server` and `client`, joined by a veth pair and to nothing else. */
export class TwoHosts {
  folder = mkdtempSync(join(tmpdir(), 'tickwell-state-age-'));
  #namespaces = new Map();
  #children = new Set();
  #failed;

  /** `failed` hears of a program that ends by itself. */
  constructor(failed) {
    this.#failed = failed;
  }

  async build(roundTripMs) {
    for (const side of SIDES) {
      const name = `tickwell-${side}-${process.pid}`;
      execFileSync('ip', ['netns', 'add', name], { stdio: 'pipe' });
      this.#namespaces.set(side, name);
      this.#ip(side, 'link set lo up');
    }
    this.#ip('server', `link add wire type veth peer name wire netns ${this.#namespaces.get('client')}`);
    // Otherwise TCP hands a veth many segments as one packet, and they are all lost or kept together.
    for (const side of SIDES) this.#ip(side, 'link set wire gso_max_segs 1 up');
    const device = roundTripMs ? await this.#delay(roundTripMs / 2) : 'wire';
    this.#ip('server', `address add ${ADDRESSES.server}/30 dev ${device}`);
    this.#ip('client', `address add ${ADDRESSES.client}/30 dev wire`);
  }

  /** Not every kernel has netem, so packets pass between two taps through wirefilter. Returns the server's tap. */
  async #delay(eachWayMs) {
    for (const tap of ['outer', 'inner']) this.#ip('server', `tuntap add ${tap} mode tap`);
    this.#ip('server', 'link add span type bridge');
    for (const device of ['wire', 'outer']) this.#ip('server', `link set ${device} master span`);
    for (const device of ['span', 'outer', 'inner']) this.#ip('server', `link set ${device} up`);
    const hub = join(this.folder, 'hub');
    this.start('server', ['vde_switch', '--hub', '--tap', 'outer', '--sock', hub]);
    while (!existsSync(join(hub, 'ctl'))) await pause(20);
    this.start('server', ['wirefilter', '-v', `${hub}:tap://inner`, '-d', String(eachWayMs)]);
    return 'inner';
  }

  /** Drops packets at random as they arrive. A drop on the way out would be reported to the sender. */
  setLoss(share) {
    const drop = share ? `numgen random mod 10000 < ${Math.round(share * 10_000)} counter name dropped drop` : '';
    const rules = `table ip loss
      delete table ip loss
      table ip loss {
        counter arrived {}
        counter dropped {}
        chain input {
          type filter hook input priority 0
          iifname != "lo" counter name arrived ${drop}
        }
      }\n`;
    for (const side of SIDES) this.#run(side, ['nft', '-f', '-'], rules);
  }

  /** The share of packets to one side that were dropped since `setLoss`. */
  countedLoss(side) {
    const { nftables } = JSON.parse(this.#run(side, ['nft', '--json', 'list', 'counters']));
    const packets = (name) => nftables.find(({ counter }) => counter?.name === name).counter.packets;
    return packets('dropped') / packets('arrived');
  }

  /** Starts a program that runs until `remove`. What it prints gathers in its `output`. */
  start(side, command, { ipc = false } = {}) {
    const stdio = ['pipe', 'pipe', 'pipe', ...(ipc ? ['ipc'] : [])];
    // In a process group of its own, so that its children can be ended with it.
    const child = spawn('ip', this.#inside(side, command), { stdio, detached: true });
    child.output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (child.output += text));
    this.#children.add(child);
    child.on('error', this.#failed).on('close', () => {
      if (this.#children.delete(child)) this.#failed(new Error(`${command.join(' ')} ended early:\n${child.output}`));
    });
    return child;
  }

  /** Ends the programs, and deletes the namespaces with their devices and rules, and the folder. */
  async remove() {
    const running = [...this.#children].filter((child) => child.pid && child.exitCode === null && !child.signalCode);
    this.#children.clear();
    for (const { pid } of running) process.kill(-pid, 'SIGKILL');
    for (const name of this.#namespaces.values()) execFileSync('ip', ['netns', 'delete', name]);
    this.#namespaces.clear();
    await Promise.all(running.map((child) => once(child, 'exit')));
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #inside(side, command) {
    if (!this.#namespaces.has(side)) throw new Error(`There is no ${side} namespace`);
    return ['netns', 'exec', this.#namespaces.get(side), ...command];
  }

  #run(side, command, input) {
    return execFileSync('ip', this.#inside(side, command), { input, stdio: 'pipe', encoding: 'utf8' });
  }

  #ip(side, words) {
    this.#run(side, ['ip', ...words.split(' ')]);
  }
}
