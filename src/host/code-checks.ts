import type { Clock } from '../base/clock.js';
import { messageOf, stackOf } from '../base/errors.js';
import { type Payload, ValueError } from '../game/schema/values.js';
import type { LoadedGame } from '../world/engine/loaded-game.js';
import { Simulation } from '../world/engine/simulation.js';
import { migratePayload } from '../world/journal/migrate-value.js';
import { readSaved } from '../world/journal/read-saved.js';
import { decodeSnapshot, decodeStored, encodeStored } from '../world/journal/records.js';
import { recover, upgradeCopy, upgradeSnapshot } from '../world/journal/recover.js';
import type { GameFailure } from './protocol/failures.js';
import { Refused, type Requests } from './protocol/messages.js';
import { tryOut } from './world/trial.js';

// What a host does with new code before a reload trusts it.

export interface ChecksParent {
  readonly clock: Clock;
  readonly maxRows: number | undefined;
  readonly keepsDropped: boolean | undefined;
  game(bundle: string): LoadedGame;
  working(world: number): void;
}

export function tryUpgrade(
  host: ChecksParent,
  { bundle, stored, nextLevel }: Requests['tryUpgrade'][0],
): GameFailure[] {
  const { level, records } = stored;
  const working = (): void => host.working(0);
  const move = { game: host.game(bundle), level, nextLevel, keepsDropped: host.keepsDropped, progress: working };
  const settings = { level: nextLevel ?? level, maxRows: host.maxRows, isNew: false, working };
  if (records[0].bundle === bundle && !nextLevel)
    return tryOut(recover(move.game, stored, working).simulation, settings);
  if (records.length === 1) return tryOut(upgradeSnapshot(decodeSnapshot(records[0]).state, move), settings);
  const { simulation } = recover(host.game(records[0].bundle), stored, working);
  try {
    return tryOut(upgradeCopy(simulation, move), settings);
  } finally {
    simulation.dispose();
  }
}

export function tryStart(host: ChecksParent, { bundle, like }: Requests['tryStart'][0]): GameFailure[] {
  const game = host.game(bundle);
  const { schema } = game;
  const options = migratePayload(schema.options, like && decodeSnapshot(like.records[0]).state.options, 'options');
  const level = migratePayload(schema.level, like && decodeStored<Payload>(like.level), 'level');
  const settings = { level: encodeStored(level), maxRows: host.maxRows, isNew: true, working: () => host.working(0) };
  return tryOut(
    Simulation.create(game, {
      seed: new Uint8Array(32),
      options,
      level,
      identity: like && decodeSnapshot(like.records[0]).state.identity,
      now: host.clock.date(),
    }),
    settings,
  );
}

export function checkSaved(host: ChecksParent, { bundle, records }: Requests['checkSaved'][0]): void {
  const game = host.game(bundle);
  for (const { account, data } of records) {
    host.working(0);
    const { problem } = readSaved(game, decodeStored(data));
    if (!problem) continue;
    const { error } = problem;
    const mend = game.rules.upgradeSaved ? '' : '. Add upgradeSaved to the rules, to convert such records';
    const detail = error instanceof ValueError ? undefined : stackOf(error);
    throw new Refused({ cause: 'invalid', message: `for account ${account}, ${messageOf(error)}${mend}`, detail });
  }
}
