import { messageOf } from '../../base/errors.js';
import { savedName } from '../../game/schema/schema.js';
import type { Letter } from '../../world/engine/letters.js';
import { senderOf } from '../../world/engine/mail-api.js';
import { migratePayload } from '../../world/journal/migrate-value.js';
import { decodeStored } from '../../world/journal/records.js';
import { type Delivery, NOT_STORED, Refused, type Requests, STALE } from '../protocol/messages.js';
import type { HostedWorld } from './hosted-world.js';
import { rehearseArrival, requireWritable } from './requests.js';

// A letter is taken in the same commit as the step that it caused, so it takes effect once whatever fails. That rests
// on its being offered once in an epoch, after all of the epoch before is stored.

function takeMail(world: HostedWorld, { name, payload: sent, from }: Letter & { kind: 'mail' }): string | undefined {
  const { id, serverInputs } = world.game.schema;
  if (!Object.hasOwn(serverInputs, name)) return `The game ${id} has no server input ${JSON.stringify(name)}`;
  let payload: typeof sent;
  try {
    // Other code may have posted it.
    payload = migratePayload(serverInputs[name], sent, name);
  } catch (error) {
    return messageOf(error);
  }
  return world.run({ kind: 'server', name, payload, from });
}

function takeRequest(
  world: HostedWorld,
  letter: Letter & { kind: 'request' },
  { saved = [] }: Delivery,
): string | undefined {
  const { transfer, travellers, savedAs, from } = letter;
  const isShared = savedAs === savedName(world.game.schema);
  const group = travellers.map((each, i) => ({ ...each, saved: (isShared && each.saved) || saved[i] }));
  try {
    if (from.id === world.data.origin.identity?.id) return 'The players are in that world already';
    rehearseArrival(world, group);
  } catch (error) {
    if (error instanceof Refused) return error.message;
    throw error;
  }
  world.journal.add({ kind: 'post', letter: { kind: 'acceptance', from: senderOf(world.data), to: from, transfer } });
  return undefined;
}

function takeReturn(world: HostedWorld, letter: Letter, reason: string): void {
  if (letter.kind === 'request') world.run({ kind: 'transfer', transfer: letter.transfer, refusal: reason });
  if (letter.kind !== 'mail') return;
  const { to, name, payload } = letter;
  if (world.game.rules.onReturned) world.run({ kind: 'returned', to, name, payload, reason });
  else
    world.failed(
      'onReturned',
      'skipped',
      new Error(`The letter ${name} to ${to.game} has come back, and the rules have no onReturned. ${reason}`),
    );
}

/** Returns the reason if the letter is to go back. */
function take(world: HostedWorld, delivery: Delivery): string | undefined {
  const { data, reason, refusal } = delivery;
  if (refusal !== undefined) return refusal;
  const letter = decodeStored<Letter>(data);
  if (reason !== null) return void takeReturn(world, letter, reason);
  if (letter.kind === 'mail') return takeMail(world, letter);
  if (letter.kind === 'request') return takeRequest(world, letter, delivery);
  if (letter.kind === 'acceptance') world.run({ kind: 'transfer', transfer: letter.transfer, world: letter.from.id });
  return undefined;
}

/** Hands a world its letters, and returns for each that was dealt with why it goes back. One that pauses the world waits. */
export function takeLetters(world: HostedWorld, letters: readonly Delivery[]): (string | null)[] {
  const refusals: (string | null)[] = [];
  for (const letter of letters) {
    world.working();
    world.catchUp();
    if (!world.isLive || world.journal.isBehind || (world.pause && letter.refusal === undefined)) break;
    const refusal = take(world, letter);
    if (world.pause && letter.refusal === undefined) break;
    world.journal.add({ kind: 'took', letter: letter.id, refusal });
    refusals.push(refusal ?? null);
  }
  // Those who have left for another world hear of it without a wait for the next tick.
  if (world.data.departures.length) world.showNow();
  return refusals;
}

/** Answers once all that the world has done so far is stored. */
export function flush(world: HostedWorld, epoch: number, done: (refused?: Refused) => void): void {
  if (epoch !== world.epoch) throw new Refused(STALE);
  world.journal.afterCommit((stored) => done(stored ? undefined : new Refused(NOT_STORED)));
}

export function deliver(
  world: HostedWorld,
  { epoch, letters }: Requests['deliver'][0],
  done: (refusals: (string | null)[] | Refused) => void,
): void {
  if (epoch !== world.epoch) throw new Refused(STALE);
  requireWritable(world);
  const refusals = takeLetters(world, letters);
  flush(world, epoch, (refused) => done(refused ?? refusals));
}
