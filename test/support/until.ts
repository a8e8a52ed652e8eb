import { vi } from 'vitest';

/** Waits until `condition` gives something truthy, and returns that. */
export function until<Value>(condition: () => Value | Promise<Value>, timeout = 60_000) {
  return vi.waitUntil(condition, { timeout, interval: 10 });
}
