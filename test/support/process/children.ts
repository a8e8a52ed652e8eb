import { execFileSync } from 'node:child_process';

function childrenOf(parent: number, script: string) {
  const lines = execFileSync('ps', ['-ww', '-o', 'pid=,args=', '--ppid', String(parent)], { encoding: 'utf8' });
  return lines.split('\n').flatMap((line) => (line.includes(script) ? Number.parseInt(line, 10) : []));
}

/** The process ids of a server's hosts, and of its socket workers. */
export const hostsOf = ({ child }) => childrenOf(child.pid, 'host/main.js');
export const workersOf = ({ child }) => childrenOf(child.pid, 'socket-worker.js');
