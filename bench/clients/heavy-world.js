// Has newcomers arrive in a rush, once one world has overloaded its host.
import { setTimeout as pause } from 'node:timers/promises';
import { READING_MS, READINGS_TO_TURN } from '../../dist/lobby/limits/overload.js';
import { gather } from './crowd.js';
import { connectTimer, quantile } from './lobby.js';
import { connectGuest } from './tickwell.js';

const NEWCOMERS = 200;

const outcomeOf = (answer) =>
  answer.then(
    () => 'seated',
    ({ code }) => code,
  );

export default async function heavyWorld(job) {
  const [first, second] = await gather(2, () => connectGuest(job));
  await first.ask('play', { game: 'heavy' });
  await pause((READINGS_TO_TURN + 3) * READING_MS);
  const gaps = [];
  const outcomes = await gather(NEWCOMERS, async () =>
    outcomeOf((await connectTimer(job, gaps)).ask('play', { game: 'light' })),
  );
  const intoHeavy = await outcomeOf(second.ask('join', { world: 1 }));
  gaps.length = 0;
  await pause(job.seconds * 1000);
  return {
    newcomers: NEWCOMERS,
    seated: outcomes.filter((outcome) => outcome === 'seated').length,
    intoHeavy,
    readyz: (await fetch(`${job.url}/readyz`)).status,
    gapMs: { p99: quantile(gaps, 0.99), worst: quantile(gaps, 1) },
  };
}
