import { createHash } from 'node:crypto';
import type { Address, Sender } from '../../game/api/mail.js';
import { keyStream, Stream } from '../../game/random.js';
import type { FieldSpecs } from '../../game/schema/field.js';
import type { Schema } from '../../game/schema/schema.js';
import { type Check, type Payload, payloadCheck, ValueError } from '../../game/schema/values.js';
import { checkWorldKey } from '../../game/schema/world-key.js';
import type { Effect } from './effect.js';
import type { Transfer, Traveller } from './letters.js';
import { isBot, personOf } from './step.js';
import type { WorldState } from './world-state.js';

export const MAX_TRANSFERRED = 256;

const checks = new WeakMap<FieldSpecs, Check<Payload>>();

function checked(fields: FieldSpecs, where: string, value: unknown): Payload {
  if (!checks.has(fields)) checks.set(fields, payloadCheck(fields, where));
  return (checks.get(fields) as Check<Payload>)(value);
}

function schemaOf(game: unknown, action: string): Schema {
  const { schema } = Object(game) as { schema?: Schema };
  if (schema?.serverInputs) return schema;
  throw new TypeError(`world.${action} needs a game, as defineGame gives it`);
}

function addressOf({ id: game }: Schema, world: unknown): Address {
  if (typeof world !== 'number') return { game, key: checkWorldKey(world) };
  if (Number.isSafeInteger(world) && world > 0) return { game, id: world };
  throw new ValueError(`A world's id is a whole number from 1, not ${world}`);
}

export function senderOf({ game, origin: { identity } }: WorldState): Sender {
  return { game: game.schema.id, id: identity?.id ?? 0, ...(identity?.key !== undefined && { key: identity.key }) };
}

/** Each letter of a transfer names its new world by this, so that they make one world between them. */
function inviteOf({ origin }: WorldState, transfer: number): string {
  const hash = createHash('sha256').update(keyStream(origin.seed, Stream.name)).update(`transfer ${transfer}`);
  return hash.digest('hex').slice(0, 24);
}

/** The letter with which a transfer's players leave. Without `world`, no answer has said where they go. */
export function arrivalOf(data: WorldState, { id: _, to, players, ...making }: Transfer, world?: number): Effect {
  const travellers = players.map(({ player, profile }): Traveller => {
    const seated = data.roster.get(player);
    return { person: personOf(seated), profile, oldProfile: seated.profile };
  });
  return { kind: 'post', letter: { kind: 'arrival', from: senderOf(data), to, travellers }, world, ...making };
}

interface Outputs {
  act(...what: unknown[]): void;
  store(effect: Effect): void;
}

/** The part of `world` that reaches other worlds. */
export function mailApi(data: WorldState, { act, store }: Outputs): object {
  return {
    post(game: unknown, world: unknown, name: string, given: unknown): void {
      const schema = schemaOf(game, 'post');
      const { id, serverInputs } = schema;
      if (!Object.hasOwn(serverInputs, name)) {
        const known = Object.keys(serverInputs).join(', ') || 'none';
        throw new ValueError(`The game ${id} has no server input ${JSON.stringify(name)}. It has: ${known}`);
      }
      const to = addressOf(schema, world);
      const payload = checked(serverInputs[name], name, given);
      act('post', to, name, payload);
      store({ kind: 'post', letter: { kind: 'mail', from: senderOf(data), to, name, payload }, maker: data.actingFor });
    },

    transfer(who: unknown, game: unknown, destination: Payload = {}): boolean {
      const schema = schemaOf(game, 'transfer');
      const { key, id, options: givenOptions, profile, ...rest } = destination;
      const [unknown] = Object.keys(rest);
      if (unknown) throw new TypeError(`world.transfer has no ${unknown}. It takes: key, id, options, profile`);
      if (key !== undefined && id !== undefined) throw new TypeError('world.transfer takes a key or an id, not both');
      const to = (key ?? id) === undefined ? { game: schema.id } : addressOf(schema, id ?? checkWorldKey(key));
      const seats = [...new Set(typeof who === 'number' ? [who] : (who as Iterable<number>))].map((player) =>
        data.roster.get(player),
      );
      if (!seats.length || seats.length > MAX_TRANSFERRED)
        throw new RangeError(`world.transfer needs 1 to ${MAX_TRANSFERRED} players, not ${seats.length}`);
      if (seats.some(isBot)) throw new TypeError("world.transfer cannot move the server's bots");
      const options = checked(schema.options, 'options', givenOptions);
      const players = seats.map(({ player }) => ({
        player,
        profile: checked(schema.profile, 'profile', typeof profile === 'function' ? profile(player) : profile),
      }));
      // A practice world has no journal for a letter to leave with.
      if (!data.origin.identity || seats.some(({ player }) => data.transferOf(player))) return false;
      act('transfer', to, players);
      const number = ++data.lastTransfer;
      const invite = (key ?? id) === undefined ? inviteOf(data, number) : undefined;
      // A world that neither lasts nor has a key ends with its players, and needs no limit.
      const maker = invite && !schema.lasting ? undefined : seats[0].account;
      data.newTransfers.push(number);
      data.undo.add(() => {
        data.lastTransfer--;
        data.newTransfers.pop();
      });
      data.setTransfer(number, { id: number, to, players, options, invite, maker });
      return true;
    },
  };
}
