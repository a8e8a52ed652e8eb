import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished, type TestContext } from 'vitest';
import { ServerProcess } from '../../../scripts/throwaway/server-process.js';
import { needProgram } from '../process/programs.js';

/** A real Caddy on loopback, in front of a server. */
export async function caddyBefore(context: TestContext, url: string) {
  const program = needProgram(context, 'caddy');
  const server = await ServerProcess.prepare('caddy', 'SIGKILL');
  onTestFinished(() => server.remove());
  const { folder, port } = server;
  const admin = `unix/${join(folder, 'admin')}`;
  const config = `{
    admin ${admin}
    auto_https off
  }
  http://:${port} {
    bind 127.0.0.1
    reverse_proxy ${url}
  }`;
  writeFileSync(join(folder, 'Caddyfile'), config);
  const env = { HOME: folder };
  await server.start(program, ['run', '--config', 'Caddyfile'], 'serving initial configuration', { env });
  // Without --address, this Caddy would go to the default port, and so to any other on the machine.
  const reload = ['reload', '--config', 'Caddyfile', '--address', admin, '--force'];
  return { port, reload: () => promisify(execFile)(program, reload, { cwd: folder, env }) };
}
