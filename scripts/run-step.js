import { spawnSync } from 'node:child_process';

/** Runs one step of an install or a build, and ends the process if it fails. */
export function runStep(what, command, options = {}) {
  // Standard output is left to `npm pack`, which names its tarball there.
  console.error(`${what}…`);
  const { status } = spawnSync(command, { shell: true, stdio: ['inherit', 2, 2], ...options });
  if (status === 0) return;
  console.error(`${what} failed: \`${command}\` says why, above.`);
  process.exit(1);
}
