import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SteppedClock } from '../../src/base/stepped-clock.js';
import { TestHost } from '../../src/testing/test-host.js';
import { TestViewer } from '../../src/testing/test-viewer.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { Simulation } from '../../src/world/engine/simulation.js';
import { decodeSteps, encodeStored } from '../../src/world/journal/records.js';
import { takeSnapshot } from '../../src/world/journal/snapshot.js';
import { replay } from '../../src/world/journal/verify-replay.js';
import { failingScripts, randomRules, scripts, soundScripts } from './random-rules.js';

const STEPS = 12;
const TICK_MS = 50;
const level = encodeStored({});

const some = (each, length: number) => fc.array(each, { minLength: length, maxLength: length });
const plans = fc.record({
  steps: some(scripts, STEPS),
  leave: some(scripts, 3),
  away: some(scripts, 2),
  ticks: some(soundScripts, 3),
  last: failingScripts,
});
const n = fc.nat(STEPS - 1);
const kinds = fc.constantFrom(...'join join join input input server result leave presence tick tick tick'.split(' '));
const actions = fc.record({ kind: kinds, n, who: fc.nat(20), controls: some(fc.option(n), 8) });

/** A world with a client for each player. With `skips`, it is never given a step that would fail. */
function play(plan, tickMs: number | undefined, skips: boolean) {
  const sound = (list) => list.map((script) => (skips && script.fails ? { deeds: [] } : script));
  const game = new LoadedGame(randomRules({ ...plan, leave: sound(plan.leave), away: sound(plan.away) }, tickMs), 'a');
  const host = new TestHost(Object.assign(new SteppedClock(), { zeroDate: 0 }), level, 1, true);
  const effects = [];
  host.observers.add({ store: (effect) => effects.push(effect) });
  host.run(Simulation.create(game, { seed: new Uint8Array(32), options: {}, level: {} }));
  const { world } = host;
  const { roster } = world.data;
  const viewers = new Map();
  host.act(() => {
    world.journal.begin({ follows: false, beforeStart: true });
    world.run({ kind: 'start' });
    viewers.set(0, new TestViewer(host, 0));
  });
  const isSent = (script: number | null) => script !== null && !(skips && plan.steps[script].fails);

  function act({ kind, n, who, controls }, index: number) {
    const players = [...roster.players.keys()];
    const player = players[who % players.length];
    const payload = { n };
    if (kind === 'tick') {
      for (const [i, each] of players.entries())
        if (tickMs && isSent(controls[i] ?? null)) world.control(each, { n: controls[i] });
      host.clock.advanceTo(host.clock.now() + TICK_MS);
      return host.act(() => world.catchUp());
    }
    if (kind === 'result') {
      const [call, done] = [...host.calls][0] ?? [];
      host.calls.delete(call);
      if (isSent(n)) done?.({ ok: true, result: payload });
    }
    host.act(() => {
      if (kind === 'leave' && player) world.run({ kind, player });
      if (kind === 'presence' && player) world.run({ kind, player, connected: n % 3 === 0 });
      if (!isSent(n)) return;
      if (kind === 'input' && player) world.run({ kind, player, name: 'go', payload });
      if (kind === 'server') world.run({ kind, name: 'go', payload });
      if (kind !== 'join') return;
      const person = { account: index + 1, name: 'P', guest: true };
      world.run({ kind, person, profile: payload, saved: { gold: 0 } });
      const { lastPlayer } = roster;
      if (roster.players.has(lastPlayer) && !viewers.has(lastPlayer))
        viewers.set(lastPlayer, new TestViewer(host, lastPlayer));
    });
  }

  /** A result whose rule has failed is kept with its call. */
  function state() {
    const snapshot = takeSnapshot(host.simulation);
    const calls = snapshot.calls.map(({ outcome: _outcome, ...call }) => call);
    return Buffer.from(encodeStored({ ...snapshot, calls, hash: world.data.hash })).toString('latin1');
  }

  /** The journal's steps and hashes, less the marks of what a step went without. */
  function journal() {
    const entries = host.records.flatMap(({ kind, data }) => (kind === 'steps' ? decodeSteps(game.schema, data) : []));
    const isKeptResult = (entry) => entry?.kind === 'result' && entry.skipsRule;
    // The controls of a player who was kicked earlier in the tick are never run, and so stay.
    for (const { controls = [] } of entries)
      for (const [player, { n }] of controls) if (plan.steps[n].fails) controls.delete(player);
    return entries
      .filter((entry, i) => !isKeptResult(entry) && !(!tickMs && isKeptResult(entries[i - 1])))
      .map((entry) => (typeof entry === 'number' ? entry : { ...entry, skipsRule: undefined, skipsLeave: undefined }));
  }

  return {
    host,
    act,
    state,
    journal,
    effects,
    frames: () =>
      Array.from(viewers.values(), ({ frames }) => frames.map((frame) => Buffer.from(frame).toString('hex'))),
    replayed: () => replay({ level, records: host.records }, async () => game),
  };
}

test.each([
  ['with ticks', TICK_MS],
  ['without ticks', undefined],
])('%s, a world whose rules throw at random is as it would be without those steps', async (_kind, tickMs) => {
  const failed = new Set();
  const lists = fc.array(actions, { minLength: 20, maxLength: 50 });
  const property = fc.asyncProperty(plans, lists, async (plan, list) => {
    const runs = [false, true].map((skips) => play(plan, tickMs, skips));
    const [throwing, clean] = runs;
    for (const [index, action] of list.entries()) {
      for (const run of runs) run.act(action, index);
      expect(throwing.state()).toBe(clean.state());
    }
    expect([throwing.host.world.pause, clean.host.failures]).toEqual([undefined, []]);
    expect(throwing.frames()).toEqual(clean.frames());
    expect(throwing.effects).toEqual(clean.effects);

    for (const { host } of runs) host.act((world) => world.run({ kind: 'server', name: 'arm', payload: {} }));
    throwing.act({ kind: 'tick', controls: [] }, 0);
    expect(throwing.host.world.pause).toBeDefined();
    expect(throwing.state()).toBe(clean.state());
    expect(throwing.journal()).toEqual(clean.journal());
    const replayed = await throwing.replayed();
    expect(replayed.outcome).toBe('matched');
    expect(replayed.state).toEqual((await clean.replayed()).state);
    for (const { rule } of throwing.host.failures) failed.add(rule);
  });
  await fc.assert(property, { seed: 13, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) });
  const rules = ['join', 'leave', 'away', 'on.go', 'onServer.go', 'onResult.ask', 'onTimer.bomb'];
  expect([...failed]).toEqual(expect.arrayContaining(tickMs ? [...rules, 'step'] : rules));
});
