// Starts and stops the profilers that profiler.cjs has put in a server's threads. They talk through files in `signals`.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

async function tell({ signals }, order) {
  const count = (prefix) => readdirSync(signals).filter((name) => name.startsWith(prefix)).length;
  writeFileSync(join(signals, order), '');
  while (count(`did-${order}-`) < count('thread-')) await pause(20);
}

export async function startProfiles(profile) {
  await tell(profile, 'start');
  // Starting a profiler stalls its thread, and the ticks that make up for it must not be measured.
  await pause(300);
}

export const stopProfiles = (profile) => tell(profile, 'stop');
