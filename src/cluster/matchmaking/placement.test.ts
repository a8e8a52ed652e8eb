import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { Placement } from './placement.js';

/** Starts worlds one after another, while no host says anything new. The result is how many each host got. */
async function burst(count: number, said: { load: number; worlds: number }[]) {
  const entries = new Map();
  const hosts = said.map((status) => ({
    isUp: true,
    status: { role: 'host', games: { chess: 'bundle' }, ...status },
    started: 0,
    async ask(_type, { terms }) {
      this.started++;
      entries.set(terms.invite, { owner: this });
    },
  }));
  const placement = new Placement(
    { all: hosts, clock: new ManualClock() },
    { countOn: ({ status, started }) => status.worlds + started, get: (invite) => entries.get(invite) },
  );
  for (let invite = 0; invite < count; invite++) await placement.start({ game: 'chess', terms: { invite } });
  return hosts.map(({ started }) => started);
}

test('a burst of worlds does not all go to the host that was less busy at its last renewal', async () => {
  expect(
    await burst(100, [
      { load: 0.25, worlds: 0 },
      { load: 0, worlds: 0 },
    ]),
  ).toEqual([49, 51]);
});

test('an idle host gets every new world until it is about as busy as the other', async () => {
  const said = [
    { load: 0.5, worlds: 100 },
    { load: 0, worlds: 0 },
  ];
  expect(await burst(100, said)).toEqual([0, 100]);
  expect(await burst(200, said)).toEqual([50, 150]);
});

test('a host with one heavy world gets none while another with many light ones is less busy', async () => {
  expect(
    await burst(20, [
      { load: 0.8, worlds: 1 },
      { load: 0.1, worlds: 50 },
    ]),
  ).toEqual([0, 20]);
});

test('an overloaded node gets no world, and the cluster refuses only when every node is overloaded', async () => {
  const full = { load: 0.1, worlds: 1, overload: 'Late' };
  expect(await burst(5, [full, { load: 0.7, worlds: 9 }])).toEqual([0, 5]);
  await expect(burst(1, [full, full])).rejects.toMatchObject({ code: 'busy' });
});
