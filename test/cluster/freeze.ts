import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';

/** The process ids of a node's hosts. */
export function hostsOf({ child }) {
  const children = execFileSync('ps', ['-o', 'pid=', '--ppid', String(child.pid)], { encoding: 'utf8' });
  return children.trim().split(/\s+/).map(Number);
}

/** Stops processes where they stand. The result wakes them. */
export function freeze(...pids: number[]) {
  let isFrozen = true;
  const wake = () => {
    if (isFrozen) for (const pid of pids) process.kill(pid, 'SIGCONT');
    isFrozen = false;
  };
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  onTestFinished(wake);
  return wake;
}
