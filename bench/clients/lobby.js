// What the scripts that load the lobby share.
import { gather } from './crowd.js';
import { connectGuest } from './tickwell.js';

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

/** A member, who may run worlds. */
export async function connectOwner(job) {
  const owner = await connectGuest(job);
  await owner.ask('register', { name: 'benchmark', password: 'benchmark-password' });
  return owner;
}

/** Public worlds that nobody is in. The result is how many milliseconds they took. */
export async function runWorlds(owner, count) {
  const began = performance.now();
  await gather(count, () => owner.ask('run', { game: 'still' }));
  return performance.now() - began;
}

/** A guest who notes the time between each two frames in `gaps`. */
export function connectTimer(job, gaps) {
  let last;
  return connectGuest(job, {
    binary() {
      const now = performance.now();
      if (last) gaps.push(now - last);
      last = now;
    },
  });
}
