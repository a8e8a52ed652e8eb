import { onTestFinished } from 'vitest';

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Stops processes where they stand. The result wakes them. */
export function freeze(...pids: number[]) {
  let isFrozen = true;
  const wake = () => {
    if (isFrozen) for (const pid of pids.filter(isAlive)) process.kill(pid, 'SIGCONT');
    isFrozen = false;
  };
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  onTestFinished(wake);
  return wake;
}
