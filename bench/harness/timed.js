import { setTimeout as pause } from 'node:timers/promises';

export function percentiles(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return { p50: sorted[sorted.length >> 1], p99: sorted[Math.floor(0.99 * sorted.length)], worst: sorted.at(-1) };
}

export async function msOf(action) {
  const began = performance.now();
  await action();
  return performance.now() - began;
}

/** Starts `action` at a steady rate, whether or not the last has finished, and sums up how long each took. */
export async function timed(perSecond, seconds, action) {
  const start = performance.now();
  const running = [];
  for (let i = 0; i < perSecond * seconds; i++) {
    await pause(Math.max(0, start + (1000 * i) / perSecond - performance.now()));
    running.push(msOf(() => action(i)));
  }
  return percentiles(await Promise.all(running));
}
