import type { Groups, Listing, PlayerInfo, Players, Random, TimerKey } from '../../game/api/world.js';
import { type Members, membersOf } from '../../game/schema/audience.js';
import type { Player } from '../../game/schema/field.js';
import { hashValue } from '../../game/schema/hash.js';
import { checkOf, copyValue, payloadCheck } from '../../game/schema/values.js';
import { pointOf } from '../../game/tables/row.js';
import type { Effect } from './effect.js';
import { cutReason } from './loaded-game.js';
import { mailApi } from './mail-api.js';
import { noteDataText } from './note-data.js';
import { recordOf } from './saved-record.js';
import { BOT_ACCOUNT } from './step.js';
import { MAX_TIMERS, type Timer } from './timer-queue.js';
import type { WorldState } from './world-state.js';

export const MAX_OUTPUTS_PER_FRAME = 100_000;
export const MAX_OPEN_CALLS = 256;
export const MAX_RATED = 256;
export const MAX_PHASE_LENGTH = 64;
export const MAX_KEY_LENGTH = 200;

type Mutable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

const checkAudience = checkOf({ kind: 'audience' }, "An event's audience");
const checkPoints = checkOf({ kind: 'number' }, 'A score');
const checkDelay = checkOf({ kind: 'number' }, "A timer's afterMs");
const checkDate = checkOf({ kind: 'number' }, "A timer's at");
const checkListing = payloadCheck(
  { phase: { kind: 'string', max: MAX_PHASE_LENGTH }, open: { kind: 'boolean' } },
  'listing',
);

function keyCheck(where: string): (key: unknown) => TimerKey | undefined {
  const checkText = checkOf({ kind: 'string', max: MAX_KEY_LENGTH }, where);
  const checkNumber = checkOf({ kind: 'number' }, where);
  return (key) => (key === undefined ? key : ((typeof key === 'number' ? checkNumber : checkText)(key) as TimerKey));
}

const checkKey = keyCheck("A timer's key");
const checkCallKey = keyCheck("A call's key");

function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return value;
  for (const item of value instanceof Map ? value.values() : Object.values(value)) deepFreeze(item);
  return Object.freeze(value);
}

function dueOf(data: WorldState, when: { afterMs?: unknown; at?: unknown } | undefined): number {
  // At least a millisecond, so that a timer which sets itself again cannot hold time still.
  if (when?.at === undefined) return data.time + Math.max(1, checkDelay(when?.afterMs) as number);
  if (when.afterMs !== undefined) throw new TypeError('A timer takes afterMs or at, not both');
  const at = Math.ceil(checkDate(when.at) as number);
  return at > data.firingDate ? at : data.now + 1;
}

const STATE = Symbol('state');

function getterOf(read: (data: WorldState) => unknown): PropertyDescriptor & ThisType<{ [STATE]: WorldState }> {
  return {
    enumerable: true,
    get(): unknown {
      return read(this[STATE]);
    },
  };
}

/** All worlds share these. With getters of its own, V8 keeps a world as a hash table, which each `world.tables` searches. */
const GETTERS = {
  time: getterOf((data) => data.time),
  tick: getterOf((data) => data.tick),
  now: getterOf((data) => data.now),
  listing: getterOf((data) => Object.freeze(data.listing)),
};

/** The `world` that rules are handed. The `World` type describes it for each game. */
export function worldApi(data: WorldState): object {
  const { game, tables, timers, random } = data;
  const [globals, ...rest] = tables.tables;

  /** Every action that changes no table goes through here, so that the state hash covers it. */
  const act = (...what: unknown[]): void => {
    tables.requireWritable();
    data.trace = hashValue(data.trace, what);
  };
  const pushBounded = <Item>(list: Item[], item: Item, what: string, uncounted = 0): void => {
    const max = data.limit(MAX_OUTPUTS_PER_FRAME);
    if (list.length - uncounted >= max) throw new RangeError(`A world makes at most ${max} ${what} in one tick`);
    list.push(item);
  };
  const store = (effect: Effect & { account: number }): void => {
    if (effect.account !== BOT_ACCOUNT) pushBounded(data.effects, effect, 'scores and saves');
  };
  const drawing = (): Random => {
    tables.requireWritable();
    return random;
  };

  const world = {
    id: data.origin.identity?.id ?? 0,
    key: data.origin.identity?.key,
    invite: data.origin.identity?.invite ?? '',
    matched: !!data.origin.teams,
    globals: globals.get(0),
    tables: Object.freeze(Object.fromEntries(rest.map((table) => [table.layout.schema.name, table]))),
    options: deepFreeze(data.origin.options),
    level: deepFreeze(data.origin.level),
    random: {
      float: (...range) => drawing().float(...range),
      int: (min, max) => drawing().int(min, max),
      pick: (items) => drawing().pick(items),
      shuffle: (items) => drawing().shuffle(items),
    } satisfies Random,
    players: {
      [Symbol.iterator]: () => data.roster.players.keys() as IterableIterator<Player>,
      get size(): number {
        return data.roster.players.size;
      },
      has: (player) => data.roster.players.has(player),
      info(player) {
        const { account, name, guest, connected, party } = data.roster.get(player);
        const info: Mutable<PlayerInfo> = { account, name, guest, bot: account === BOT_ACCOUNT, connected };
        const team = data.origin.teams?.get(account);
        if (team !== undefined) info.team = team;
        if (party !== undefined) info.party = party;
        if (data.transferOf(player)) info.transferring = true;
        if (player > data.sentBackAfter) info.sentBack = true;
        return info;
      },
      byAccount: (account) => data.roster.byAccount(account)?.player,
    } satisfies Players,
    groups: {
      add(group, player) {
        act('enter', group, player);
        data.roster.enter(group, player);
      },
      remove(group, player) {
        act('exit', group, player);
        data.roster.exit(group, player);
      },
      has: (group, player) => data.roster.isAmong(player, [group]),
      members: (group) => data.roster.playersIn([group]),
    } satisfies Groups,
    timers: {
      set(name: string, when: { afterMs?: number; at?: number; key?: TimerKey }, given: unknown): void {
        const due = dueOf(data, when);
        const plain = { name, key: checkKey(when.key), due, data: game.check.timer(name, given) };
        const timer: Timer = when.at === undefined ? plain : { ...plain, isDate: true };
        act('timer', timer);
        timers.set(timer, data.limit(MAX_TIMERS));
      },
      clear(name: string, key?: TimerKey): void {
        act('clear', name, key);
        timers.clear(name, checkKey(key));
      },
      remaining(name: string, key?: TimerKey): number | undefined {
        const timer = timers.get(name, checkKey(key));
        return timer && Math.max(0, timer.due - (timer.isDate ? data.now : data.time));
      },
    },
    setListing(changes: Partial<Listing>): void {
      const listing = checkListing({ ...data.listing, ...changes }) as unknown as Listing;
      act('listing', listing);
      if (listing.phase !== data.listing.phase || listing.open !== data.listing.open) data.listing = listing;
    },
    setBots(fill: number): void {
      const { max } = game.schema.seats;
      if (!game.rules.bot) throw new TypeError('world.setBots needs a bot. Add one to the rules');
      if (!Number.isInteger(fill) || fill < 0 || fill > max)
        throw new RangeError(`world.setBots needs a whole number from 0 to ${max}, not ${fill}`);
      act('bots', fill);
      data.botFill = fill;
    },
    emit(name: string, payload: unknown, target: { to?: unknown; at?: unknown } = {}): void {
      // `{ to: undefined }` is refused: a player who was not found must not turn a secret into a broadcast.
      const members = 'to' in target ? membersOf(checkAudience(target.to)) : 'all';
      const point = target.at === undefined ? undefined : pointOf(target.at);
      const event = {
        name,
        payload: game.check.event(name, payload),
        to: members === 'all' ? members : data.roster.playersIn(members),
        at: point && { x: point.x, y: point.y },
      };
      act('emit', event);
      pushBounded(data.events, event, 'events', data.earlierEvents);
    },
    asSeenBy(player: Player): object {
      const time = Math.max(0, data.settledTime - data.roster.get(player).lagMs);
      const isAmong = (members: Members): boolean => members === 'all' || data.roster.isAmong(player, members);
      const past = {};
      for (const [{ layout }, history] of data.history) {
        let table: object | undefined;
        Object.defineProperty(past, layout.schema.name, {
          enumerable: true,
          get: () => (table ??= history.at(time, isAmong)),
        });
      }
      if (data.history.size) return { time, tables: past };
      throw new TypeError('world.asSeenBy needs the game to name some tables under lagCompensation');
    },
    kick(player: Player, reason = 'Removed by the game'): void {
      act('kick', player);
      if (data.roster.players.has(player)) data.kicks.set(player, cutReason(String(reason)));
    },
    score(player: Player, points: number): void {
      act('score', player, points);
      const { account } = data.roster.get(player);
      store({ kind: 'score', account, points: checkPoints(points) as number });
    },
    rate(ranking: readonly (Player | readonly Player[])[]): void {
      const players = Array.isArray(ranking) ? ranking.flat() : [];
      if (players.length < 2 || players.length > MAX_RATED || new Set(players).size < players.length)
        throw new TypeError(`world.rate needs a list of 2 to ${MAX_RATED} different players, best first`);
      act('rate', ranking);
      const places = ranking.map((tied) => [tied].flat().map((player) => data.roster.get(player).account));
      pushBounded(data.effects, { kind: 'rate', places }, 'scores and saves');
    },
    saved: (player: Player) => copyValue(data.roster.get(player).saved),
    save(player: Player, changes: object): void {
      const seated = data.roster.get(player);
      if (seated.lacksSaved)
        throw new Error(
          `Player ${player} is away from a kept seat, so another world may have their saved data. Save in away, or after back`,
        );
      const saved = game.check.saved({ ...seated.saved, ...changes });
      act('save', player, saved);
      data.roster.change(player, { saved });
      // A game that declares no saved data was not handed the record, and must not write over it.
      if (game.schema.saved)
        store({ kind: 'save', account: seated.account, data: recordOf(seated, game.schema.version) });
    },
    call(name: string, given: unknown, options?: { key?: unknown }): number {
      const request = game.check.request(name, given);
      const key = checkCallKey(options?.key);
      act('call', name, request, key);
      const max = data.limit(MAX_OPEN_CALLS, MAX_OPEN_CALLS);
      if (data.calls.size >= max && [...data.calls.values()].filter(({ outcome }) => !outcome).length >= max)
        throw new RangeError(`A world has at most ${max} open calls`);
      const call = { id: ++data.lastCall, name, request, key };
      data.undo.add(() => data.calls.delete(call.id));
      data.calls.set(call.id, call);
      data.newCalls.push(call);
      return call.id;
    },
    ...mailApi(data, { act, store: (effect) => pushBounded(data.effects, effect, 'letters, scores and saves') }),

    setNote(player: Player, given: unknown, givenData?: unknown): void {
      if (!game.schema.seats.keep) throw new TypeError('world.setNote is for kept seats. Add keep: true to seats');
      if (typeof given !== 'string') throw new TypeError('world.setNote needs a player and some text');
      const { account, note: before = '', noteData: dataBefore } = data.roster.get(player);
      // PostgreSQL stores no NUL in text.
      const note = cutReason(given).replaceAll('\0', '');
      const noteData = noteDataText(givenData);
      act('note', player, note, noteData);
      if (note === before && noteData === dataBefore) return;
      data.roster.change(player, { note, noteData });
      store({ kind: 'seat', account, note, noteData });
    },

    resource: (resource: unknown): unknown => data.resources.lend(resource),
    end(reason = 'The game is over'): void {
      act('end');
      data.ended ??= cutReason(String(reason));
    },
  };
  return Object.freeze(Object.defineProperties(world, { ...GETTERS, [STATE]: { value: data } }));
}
