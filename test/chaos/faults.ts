import { appendFileSync } from 'node:fs';
import { askServer } from '../../src/cli/running-server.js';
import { DataFolder } from '../../src/store/data-folder.js';
import { hostsOf, workersOf } from '../support/process/children.js';
import { serverProcess } from '../support/process/servers.js';

/** A world whose host dies more often than this, within a minute, is rightly taken for the cause and paused. */
const HOST_KILLS_IN_A_LIFE = 2;

/** Gives a server one of the CLI's commands. */
export const control = (node, command: string, body = {}) => askServer(new DataFolder(node.data), command, body);

/** The servers of one test, and all that can befall them. One that is killed is started again at once. */
export class Faults {
  readonly counts: Record<string, number> = {};
  private readonly logs: (() => string)[];
  private edits = 0;

  /** `rules` are the files of the games, which a reload changes. */
  constructor(
    readonly nodes: Awaited<ReturnType<typeof serverProcess>>[],
    private readonly rules: string[],
    private readonly random,
  ) {
    this.logs = nodes.map(({ log }) => log);
  }

  /** Of every process that has run. */
  get log() {
    return this.logs.map((log) => log()).join('\n');
  }

  get kills() {
    const { server = 0, host = 0 } = this.counts;
    return server + host;
  }

  async strike() {
    const { nodes, random } = this;
    const place = random.int(0, nodes.length - 1);
    const node = nodes[place];
    const drawn = random.pick(['server', 'server', 'server', 'host', 'host', 'host', 'worker', 'reload', 'stop']);
    const children = drawn === 'host' ? hostsOf(node) : drawn === 'worker' ? workersOf(node) : undefined;
    const child = children?.[Math.floor(random.float() * children.length)];
    const isSpared = children && (!child || (drawn === 'host' && (node.hostKills ?? 0) >= HOST_KILLS_IN_A_LIFE));
    const fault = isSpared ? 'server' : drawn;
    this.counts[fault] = (this.counts[fault] ?? 0) + 1;
    if (fault === 'host') node.hostKills = (node.hostKills ?? 0) + 1;
    if (fault === 'host' || fault === 'worker') process.kill(child, 'SIGKILL');
    else if (fault === 'reload') await this.reload(node);
    else {
      await node.stop(fault === 'stop' ? 'SIGTERM' : 'SIGKILL');
      nodes[place] = await serverProcess(...node.again);
      this.logs.push(nodes[place].log);
    }
  }

  private async reload(node) {
    this.edits++;
    for (const file of this.rules) appendFileSync(file, `\nglobalThis.edit${this.edits} = true;\n`);
    await control(node, 'reload');
  }
}
