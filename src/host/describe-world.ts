import { BitWriter } from '../wire/bits.js';
import { LEVEL_MESSAGE } from '../wire/client-frame.js';
import { GameCodec } from '../wire/game-codec.js';
import type { Running } from './messages.js';
import { isBot } from './step.js';
import type { WorldData } from './world-data.js';

/** What the server needs to know of a world that a host has begun to run. */
export function describeWorld({ game, origin, listing, roster }: WorldData, warnings: readonly string[]): Running {
  const level = new BitWriter();
  level.bits(LEVEL_MESSAGE, 8);
  GameCodec.of(game.schema).level.codec.write(level, origin.level);
  const people = [...roster.players.values()].filter((seated) => !isBot(seated));
  return {
    bundle: game.bundle,
    options: origin.options,
    listing,
    players: people.map(({ player, account, name, guest }) => ({ player, account, name, guest })),
    bots: roster.players.size - people.length,
    levelMessage: game.schema.level && level.take(),
    warnings,
  };
}
