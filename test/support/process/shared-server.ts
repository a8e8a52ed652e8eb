import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { type Clock, systemClock } from '../../../src/base/clock.js';
import { buildServer } from '../../../src/server/server.js';
import { checkSettings, type Settings } from '../../../src/server/settings/settings.js';

/** Like `serverHere`, for all the tests of a file. It is filled in before the first, and each has a log of its own. */
export function sharedServer(settings: Partial<Settings> = {}, clock: Clock = systemClock) {
  const lines: string[] = [];
  const note = (message: string) => void lines.push(message);
  const shared = { url: '', port: 0, log: () => lines.join('\n') };
  let data: string;
  let server: Awaited<ReturnType<typeof buildServer>> | undefined;
  beforeAll(async () => {
    data = mkdtempSync(join(tmpdir(), 'tickwell-test-'));
    const checked = checkSettings({ port: 0, httpPort: 0, demo: true, shedLoad: false, ...settings, data });
    server = await buildServer(checked, clock, { info: note, warn: note, error: note });
    Object.assign(shared, server);
  });
  beforeEach(() => void lines.splice(0));
  afterAll(async () => {
    await server?.close();
    rmSync(data, { recursive: true, force: true });
  });
  return shared;
}
