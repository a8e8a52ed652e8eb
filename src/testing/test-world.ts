import { SteppedClock } from '../base/stepped-clock.js';
import type { Definition } from '../game/api/definition.js';
import type { Sender } from '../game/api/mail.js';
import type { InputResult } from '../game/api/view.js';
import { GLOBALS } from '../game/schema/schema.js';
import type { Payload } from '../game/schema/values.js';
import { pauseReason } from '../host/protocol/failures.js';
import { postRequests } from '../host/world/transfer-requests.js';
import { SPECTATORS } from '../wire/frames/world-frame.js';
import type { Simulation } from '../world/engine/simulation.js';
import { readSaved } from '../world/journal/read-saved.js';
import { checkDeterminism, recoverWorld, requireLive, saveWorld } from './durability.js';
import { openCalls } from './open-calls.js';
import { TestAccounts } from './test-accounts.js';
import { TestHost, type WorldObserver } from './test-host.js';
import { TestSeating } from './test-seating.js';
import { TestViewer } from './test-viewer.js';
import type { PostedMail, Settings, TestWorldOf } from './types.js';

function wholeState({ data }: Simulation): object {
  const state: Record<string, unknown> = {};
  for (const { layout, rows } of data.tables.tables) {
    const plain = Array.from(rows.values(), (row) => row.plain());
    const { id: _id, ...globals } = plain[0] ?? {};
    state[layout.schema.name] = layout.schema.name === GLOBALS ? globals : plain;
  }
  return state;
}

/** No step could repeat the change, so the journal goes on from a snapshot. */
function stage(host: TestHost, change: (world: object) => unknown): void {
  requireLive(host);
  const { simulation } = host;
  const { tables } = simulation.data;
  host.act((world) => {
    tables.readOnly = false;
    try {
      simulation.run(() => change(simulation.world));
      tables.settle();
      tables.readOnly = true;
      postRequests(world);
      world.journal.begin({ follows: false });
    } catch (error) {
      world.fail(error);
    }
  });
}

function tick(host: TestHost, count: number): void {
  if (!host.world.game.schema.tickMs) throw new Error('The game has no tickMs. Let time pass with advance(ms)');
  if (!Number.isSafeInteger(count) || count < 0) throw new RangeError(`tick needs a whole number from 0, not ${count}`);
  for (let left = count; left && host.world.isLive; left--) host.clock.advanceTo(host.nextTick);
  host.flush();
}

export function catchUp(host: TestHost): void {
  if (!host.isAsleep) host.resume(host.world, () => host.world.catchUp());
  host.flush();
}

export function requireDuration(ms: number): void {
  if (!Number.isFinite(ms) || ms < 0) throw new RangeError(`advance needs milliseconds from 0, not ${ms}`);
}

function advance(host: TestHost, ms: number): void {
  requireDuration(ms);
  host.clock.advanceTo(host.clock.now() + ms);
  catchUp(host);
}

function sendServerInput(host: TestHost, name: string, given: unknown, from?: Sender): InputResult {
  const payload = host.world.game.check.serverInput(name, given);
  const reason = host.act((world) => world.run({ kind: 'server', name, payload, ...(from && { from }) }));
  return reason === undefined ? { ok: true } : { ok: false, reason };
}

/** What the worlds of one test have in common. */
export interface Shared {
  readonly clock: SteppedClock;
  readonly accounts: TestAccounts;
}

/** A test's calendar starts here unless it is given another `now`, so that it runs the same on any day. */
export const FIRST_DATE = Date.UTC(2030, 0, 1);

export function newShared(now: number | Date = FIRST_DATE): Shared {
  const clock = new SteppedClock();
  clock.zeroDate = Number(now);
  if (!Number.isFinite(clock.zeroDate))
    throw new TypeError(`now must be a Date or Unix time in milliseconds, not ${now}`);
  return { clock, accounts: new TestAccounts() };
}

export interface HostedTest<D extends Definition = Definition> {
  readonly run: TestWorldOf<D>;
  readonly host: TestHost;
  readonly seating: TestSeating;
}

/** Hosts a world for a test. With `beforeStart`, the game's `start` has yet to run. */
export function testWorld<D extends Definition>(
  simulation: Simulation,
  level: Uint8Array,
  { seed = 1, now, onError, beforeStart, observer }: Settings & { beforeStart?: boolean; observer?: WorldObserver },
  { clock, accounts }: Shared = newShared(now ?? (simulation.data.calendar.offset ? simulation.data.now : undefined)),
): HostedTest<D> {
  const { schema } = simulation.data.game;
  const host = new TestHost(clock, level, seed, onError === 'server');
  const posted: PostedMail[] = [];
  const scores: { account: number; points: number }[] = [];
  const ratings: (readonly (readonly number[])[])[] = [];

  const saved = new Map<number, Payload>();
  host.observers.add({
    store(effect) {
      if (effect.kind === 'score') scores.push({ account: effect.account, points: effect.points });
      else if (effect.kind === 'rate') ratings.push(effect.places);
      else if (effect.kind === 'save') saved.set(effect.account, readSaved({ schema }, effect.data).saved);
      else if (effect.kind === 'post' && effect.letter.kind === 'mail') {
        const { to, name, payload } = effect.letter;
        posted.push({ to, name, payload });
      }
    },
  });
  accounts.follow(host, schema);
  if (observer) host.observers.add(observer);
  host.run(simulation);
  const { spectator, seating } = host.act((world) => {
    postRequests(world);
    world.journal.begin({ follows: false, beforeStart });
    if (beforeStart) world.run({ kind: 'start' });
    return { spectator: new TestViewer(host, SPECTATORS), seating: new TestSeating(host, accounts) };
  });
  const untyped: Record<keyof TestWorldOf<D>, unknown> = {
    get world() {
      return host.simulation.world;
    },
    get state() {
      return wholeState(host.simulation);
    },
    get ended() {
      return host.current.ending?.reason;
    },
    get asleep() {
      return host.isAsleep;
    },
    get paused() {
      const { pause } = host.current;
      return pause && pauseReason(pause);
    },
    failures: host.failures,
    spectator,
    scores,
    ratings,
    saved,
    posted,
    join: seating.join.bind(seating),
    admit: seating.admit.bind(seating),
    seat: seating.seat.bind(seating),
    tick: (count = 1) => tick(host, count),
    advance: (ms: number) => advance(host, ms),
    stage: (change: (world: object) => unknown) => stage(host, change),
    send: (name: string, payload: unknown, mail?: { from?: Sender }) =>
      sendServerInput(host, name, payload, mail?.from),
    calls: (name: string) => openCalls(host, name),
    kill: () => host.act((world) => world.stop({ cause: 'killed', reason: 'The world was killed' })),
    save: () => saveWorld(host),
    recover: () => recoverWorld(host, host.world.pause),
    resume() {
      if (!host.world.pause) throw new Error('The world is not paused');
      recoverWorld(host);
    },
    checkDeterminism: () => checkDeterminism(host),
  };
  // The engine knows a game only by its schema, which gives it all of these types.
  return { run: untyped as TestWorldOf<D>, host, seating };
}
