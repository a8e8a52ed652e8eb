import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { ServerProcess } from '../../scripts/throwaway/server-process.js';
import { blocksOf } from '../support/manual.js';
import { needProgram } from '../support/process/programs.js';

/** A real Caddy on loopback, with the manual's lines for serving this server under `/arcade`. Gives that address. */
export async function underArcade(context: TestContext, { url }: { url: string }) {
  const program = needProgram(context, 'caddy');
  const caddy = await ServerProcess.prepare('caddy', 'SIGKILL');
  onTestFinished(() => caddy.remove());
  const { host, pathname } = new URL(url);
  const routes = blocksOf('docs/guides/deploying.md', 'caddyfile')[0].replace('127.0.0.1:8080', host);
  const config = `{\nadmin off\nauto_https off\n}\nhttp://:${caddy.port} {\nbind 127.0.0.1\n${routes}}\n`;
  writeFileSync(join(caddy.folder, 'Caddyfile'), config);
  const env = { HOME: caddy.folder };
  await caddy.start(program, ['run', '--config', 'Caddyfile'], 'serving initial configuration', { env });
  return `http://127.0.0.1:${caddy.port}/arcade${pathname.replace(/\/$/, '')}`;
}
