import { isBot } from '../../world/engine/step.js';
import { Refused, type Requests } from '../protocol/messages.js';
import type { HostedWorld } from './hosted-world.js';
import { requireWritable } from './requests.js';
import { seeAway } from './saved-data.js';

/** Stops a world that nobody is connected to, with all of it in a snapshot, and says when its calendar needs it again. */
export function sleep(world: HostedWorld, withinMs: number, done: (asleep: Requests['sleep'][1]) => void): void {
  const { data } = world;
  for (const seated of [...data.roster.players.values()]) if (!isBot(seated)) seeAway(world, seated.player);
  requireWritable(world);
  const isBusy = world.hasOpenCalls || world.bots.nextDue < Infinity;
  if (world.pause || isBusy || data.timers.nextDate < data.now + withinMs)
    throw new Refused({ cause: 'closed', message: 'The world has work to do' });
  world.release({ world: world.key, checkpoint: true }, (stored) => {
    const { nextDate } = data.timers;
    done({ stored, wakeAt: Number.isSafeInteger(nextDate) ? nextDate : undefined });
  });
}
