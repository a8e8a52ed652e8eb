import { expect, test } from 'vitest';
import { CLI, node } from './checkout.js';
import { RELEASES } from './releases.js';

test.for(RELEASES)('the replay file of $name runs to the same state, with every hash matching', async (release) => {
  const { stdout, stderr } = await node([CLI, 'replay', release.path('quarry.replay'), '--state']);
  expect(stderr).toMatch(/all [1-9]\d* state hashes match/);
  expect(JSON.parse(stdout)).toMatchObject(release.json('replay.json'));
});
