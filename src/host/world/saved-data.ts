import type { Payload } from '../../game/schema/values.js';
import type { LoadedGame } from '../../world/engine/loaded-game.js';
import { recordOf } from '../../world/engine/saved-record.js';
import { readSaved } from '../../world/journal/read-saved.js';
import { orRefuse } from '../protocol/messages.js';
import type { HostedWorld } from './hosted-world.js';
import { requireWritable, savedCopy, seatedAs } from './requests.js';

// One world at a time has an account's saved data. An account may keep many seats, so each has it only while in use.

/** The player has no session any more. A kept seat gives up its saved data, once the game's `away` has run. */
export function seeAway(world: HostedWorld, player: number): void {
  const { saved, seats } = world.game.schema;
  const seated = world.data.roster.players.get(player);
  if (seated?.connected) world.run({ kind: 'presence', player, connected: false });
  if (saved && seats.keep && seated && !seated.lacksSaved) world.run({ kind: 'saved', player, skipsRule: true });
}

export function lendSaved(world: HostedWorld, player: number, stored: Payload | undefined): void {
  requireWritable(world);
  if (world.data.roster.players.get(player)?.lacksSaved)
    world.run({ kind: 'saved', player, copy: savedCopy(world, stored), skipsRule: true });
}

/** A stored record with some fields changed. */
export function mergeSaved(game: LoadedGame, stored: Payload | undefined, changes: Payload): Payload {
  const { saved, kept } = readSaved(game, stored);
  return recordOf({ saved: orRefuse('', () => game.check.saved({ ...saved, ...changes })), kept }, game.schema.version);
}

/** Changes saved data for the server, and returns whether the world had it. */
export function changeSaved(world: HostedWorld, account: number, changes: Payload): boolean {
  requireWritable(world);
  const { game } = world;
  const seated = seatedAs(world, account);
  if (!seated || seated.lacksSaved || world.savesNothing) return false;
  const data = mergeSaved(game, recordOf(seated, game.schema.version), changes);
  world.run({ kind: 'saved', player: seated.player, copy: savedCopy(world, data) });
  // The game's `savedChanged` may have saved over it.
  world.journal.add({ kind: 'save', account, data: recordOf(seated, game.schema.version) });
  return true;
}
