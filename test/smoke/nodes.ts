import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What node-gyp looks for, and what it would run. */
const BUILD_TOOLS = ['cc', 'c++', 'gcc', 'g++', 'clang', 'clang++', 'make', 'cmake', 'python', 'python3'];

/** The folder that holds `node`, `npm` and `npx` of a version: the one in `SMOKE_NODE_<version>`, or conda-forge's. */
export function nodeFolder(version: string, scratch: string): string {
  const variable = `SMOKE_NODE_${version}`;
  const given = process.env[variable];
  if (given) return given;
  if (spawnSync('micromamba', ['--version']).status !== 0)
    throw new Error(`Node ${version} is needed. Install micromamba, or set ${variable} to the folder of its "node"`);
  const prefix = join(scratch, `node-${version}`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  execFileSync('micromamba', ['create', '-yq', '-p', prefix, ...channel, `nodejs=${version}`]);
  return join(prefix, 'bin');
}

export interface BareMachine {
  readonly env: Record<string, string>;
  /** The build tools that something has tried to run. */
  toolsCalled(): string;
}

/** A `PATH` with only a shell and one Node, on which each build tool notes that it was called, and fails. */
export function bareMachine(node: string, scratch: string): BareMachine {
  const [bin, calls] = [join(scratch, 'bin'), join(scratch, 'calls')];
  mkdirSync(bin);
  for (const name of ['node', 'npm', 'npx']) {
    if (!existsSync(join(node, name))) throw new Error(`There is no ${name} in ${node}`);
    symlinkSync(join(node, name), join(bin, name));
  }
  symlinkSync('/bin/sh', join(bin, 'sh'));
  writeFileSync(calls, '');
  for (const name of BUILD_TOOLS)
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} in $PWD" >>"${calls}"\nexit 127\n`, { mode: 0o755 });
  return {
    env: { PATH: bin, npm_config_ignore_scripts: 'false', npm_config_audit: 'false', npm_config_fund: 'false' },
    toolsCalled: () => readFileSync(calls, 'utf8'),
  };
}
