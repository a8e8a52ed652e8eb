import { BitWriter } from '../../wire/codecs/bits.js';
import { GameCodec } from '../../wire/codecs/game-codec.js';
import { LEVEL_MESSAGE } from '../../wire/frames/client-frame.js';
import { isBot, personOf } from '../../world/engine/step.js';
import type { WorldState } from '../../world/engine/world-state.js';
import type { Running } from '../protocol/messages.js';

/** What the server needs to know of a world that a host has begun to run. */
export function describeWorld(
  { game, origin, listing, roster }: WorldState,
  warnings: readonly string[],
  { pause, awaitsPlayers }: Pick<Running, 'pause' | 'awaitsPlayers'>,
): Running {
  const level = new BitWriter();
  level.bits(LEVEL_MESSAGE, 8);
  GameCodec.of(game.schema).level.codec.write(level, origin.level);
  const people = [...roster.players.values()].filter((seated) => !isBot(seated));
  return {
    bundle: game.bundle,
    options: origin.options,
    listing,
    players: people.map((seated) => ({ player: seated.player, ...personOf(seated), connected: seated.connected })),
    bots: roster.players.size - people.length,
    levelMessage: game.schema.level && level.take(),
    warnings,
    pause,
    awaitsPlayers,
  };
}
