import { setTimeout as pause } from 'node:timers/promises';
import { vi } from 'vitest';

const MAX_PAUSE_MS = 100;

/** Waits until `condition` gives something truthy, and returns that. One that is costly is looked at less often. */
export function until<Value>(condition: () => Value | Promise<Value>, timeout = 60_000) {
  const look = async () => {
    const began = performance.now();
    const value = await condition();
    if (!value) await pause(Math.min(MAX_PAUSE_MS, 3 * (performance.now() - began)));
    return value;
  };
  return vi.waitUntil(look, { timeout, interval: 5 });
}
