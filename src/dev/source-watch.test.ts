import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../test/support/in-memory/manual-clock.js';
import { scratchFolder } from '../../test/support/process/servers.js';
import { LOOK_EVERY_MS, SourceWatch } from './source-watch.js';

test('a burst of saves is one build, and a save during a build is one more', async () => {
  const [folder, clock, watch] = [scratchFolder(), new ManualClock(), new SourceWatch()];
  const look = async (name?: string, text = '') => {
    if (name) writeFileSync(join(folder, name), text);
    await clock.advance(LOOK_EVERY_MS);
    return build.mock.calls.length;
  };
  let finish: () => void;
  const build = vi.fn(() => new Promise<void>((resolve) => (finish = resolve)));
  for (const path of [folder, join(folder, 'a.ts')]) watch.note(path);
  watch.start(clock, build);

  expect([await look('.a.ts.swp'), await look('a.ts~'), await look()]).toEqual([0, 0, 0]);
  expect([await look('a.ts', '1'), await look('a.ts', '22'), await look()]).toEqual([0, 0, 1]);
  expect([await look('a.ts', '333'), await look(), await look()]).toEqual([1, 1, 1]);
  finish();
  await build.mock.results[0].value;
  expect([await look(), await look()]).toEqual([2, 2]);
});
