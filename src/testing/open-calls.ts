import { systemClock } from '../base/clock.js';
import { copyValue, ValueError } from '../game/schema/values.js';
import { idempotencyKey, tryService } from '../host/world/async-hooks.js';
import type { Outcome } from '../world/engine/step.js';
import type { Call } from '../world/engine/world-state.js';
import type { TestHost } from './test-host.js';
import type { OpenCall } from './types.js';

function openCall(host: TestHost, call: Call): OpenCall<unknown, unknown> {
  const { data } = host.world;
  const settle = (outcome: Outcome): void => {
    const done = host.calls.get(call);
    if (!done) throw new Error(`This call to ${call.name} is no longer open. Look it up again with calls()`);
    host.calls.delete(call);
    done(outcome);
    host.act(() => {});
  };
  return {
    request: copyValue(call.request),
    idempotencyKey: idempotencyKey(data.origin.seed, call),
    answer: (result) => settle({ ok: true, result: data.game.check.result(call.name, result) }),
    fail: (error) => settle({ ok: false, error }),
    make: async () => settle(await tryService(data, call, systemClock)),
  };
}

export function openCalls(host: TestHost, name: string): OpenCall<unknown, unknown>[] {
  const names = Object.keys(host.world.game.schema.services);
  if (!names.includes(name))
    throw new ValueError(`The game has no service ${JSON.stringify(name)}. It has: ${names.join(', ') || 'none'}`);
  return [...host.calls.keys()].filter((call) => call.name === name).map((call) => openCall(host, call));
}
