import { onTestFinished, vi } from 'vitest';
import { Host } from '../../src/host/host.js';
import { hosted } from '../support/in-memory/hosted.js';
import sampler, { valuesFor } from './sampler.js';

/** Plays the game for a second, for the valid frames and records that inputs are made from. */
export async function samplePlay() {
  const seed = vi.spyOn(Host.prototype, 'newSeed').mockReturnValue(new Uint8Array(32));
  onTestFinished(() => seed.mockRestore());
  const run = await hosted(sampler);
  const clients = [run.join(), run.client(0)];
  for (let tick = 0; tick < 25; tick++) {
    if (tick === 3) clients.push(run.join());
    if (tick === 18) run.leave(2);
    if (tick % 5 < 2) clients[0].send('order', valuesFor(tick));
    if (tick % 6 === 2) clients[0].send('wait');
    if (tick % 8 < 3) clients[0].control({ dx: 9 - (tick % 19), aim: tick });
    // Now and then a client starts from a fresh view.
    if (tick % 7 === 6) clients.push(run.client(1));
    await run.clock.run(40);
  }
  if (run.ending()) throw new Error(run.ending().reason);
  return { ...run, clients };
}
