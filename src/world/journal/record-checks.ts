import { RESERVED_GROUPS } from '../../game/schema/audience.js';
import { GLOBALS } from '../../game/schema/schema.js';
import { isObject } from '../../game/schema/values.js';

// What decoded records must look like. The values of a game's own fields are checked later, against its schema.
// These are no zod schemas, so that a host need not load that library.

/** A record that cannot be read. */
export class JournalError extends Error {}

export type Shape = (value: unknown) => boolean;

const isText: Shape = (value) => typeof value === 'string';
const isFlag: Shape = (value) => typeof value === 'boolean';
const isBytes: Shape = (value) => value instanceof Uint8Array;
const isNumber: Shape = Number.isFinite;
const isWhole: Shape = Number.isSafeInteger;
const isCount: Shape = (value) => isWhole(value) && (value as number) >= 0 && (value as number) < 2 ** 52;
const isKey: Shape = (value) => value === undefined || isText(value) || isNumber(value);

const optional =
  (shape: Shape): Shape =>
  (value) =>
    value === undefined || shape(value);
const listOf =
  (shape: Shape): Shape =>
  (value) =>
    Array.isArray(value) && value.every(shape);
const byName =
  (shape: Shape): Shape =>
  (value) =>
    isObject(value) && Object.values(value).every(shape);
/** A list that starts with these. */
const starting =
  (...shapes: Shape[]): Shape =>
  (value) =>
    Array.isArray(value) && shapes.every((shape, i) => shape(value[i]));

function having(shapes: Record<string, Shape>): Shape {
  const fields = Object.entries(shapes);
  return (value) => isObject(value) && fields.every(([name, shape]) => shape(value[name]));
}

const PERSON = { account: isWhole, name: isText, guest: isFlag, party: optional(isCount) };
const SAVED_COPY = { saved: isObject, kept: optional(isObject) };
const isNewcomer = having({ person: having(PERSON), profile: isObject, ...SAVED_COPY });
const isAddress = having({ game: isText, key: optional(isText), id: optional(isCount) });
const isTransfer = having({
  id: isCount,
  to: isAddress,
  players: listOf(having({ player: isCount, profile: isObject })),
});
const isGroup: Shape = (value) => typeof value === 'string' && value.isWellFormed() && !RESERVED_GROUPS.includes(value);
const isSamples: Shape = (value) =>
  listOf(starting(isNumber, optional(Array.isArray)))(value) && (value as unknown[]).length > 0;
export const isRowEntry = starting(isCount);
export const isPastEntry = starting(isCount, isSamples);
export const isTimerEntry = starting(isText, isCount, isNumber, isObject);
const isTables = byName(having({ fields: listOf(isText), rows: listOf(isRowEntry) }));

const isOutcome: Shape = (value) =>
  isObject(value) && (value.ok === true ? isObject(value.result) : value.ok === false && isText(value.error));

const hasState = having({
  runtime: having({ engine: isCount, v8: isText }),
  hash: isNumber,
  beforeStart: optional(isFlag),
  state: having({
    version: isNumber,
    seed: (value) => value instanceof Uint8Array && value.length === 32,
    options: isObject,
    identity: optional(having({ id: isCount, key: optional(isText), invite: isText })),
    calendar: optional(having({ offset: isNumber, floor: isNumber })),
    teams: optional((value) => value instanceof Map),
    transfers: optional(having({ last: isCount, open: listOf(isTransfer) })),
    time: isNumber,
    tick: isCount,
    trace: isNumber,
    drawn: isCount,
    ids: having({ open: isCount, hidden: isCount }),
    listing: having({ phase: isText, open: isFlag }),
    lastPlayer: isCount,
    players: listOf(
      having({
        ...PERSON,
        player: isCount,
        connected: isFlag,
        saved: isObject,
        kept: optional(isObject),
        profile: optional(isObject),
        note: optional(isText),
        noteData: optional(isText),
        lagMs: isNumber,
        groups: listOf(isGroup),
      }),
    ),
    botFill: optional(isCount),
    timers: listOf(having({ name: isText, key: isKey, due: isNumber, data: isObject })),
    lastCall: isCount,
    calls: listOf(
      having({
        id: isCount,
        name: isText,
        request: isObject,
        key: isKey,
        firstRequest: optional(isObject),
        outcome: optional(isOutcome),
      }),
    ),
    ended: optional(isText),
    tables: isTables,
    history: byName(listOf(isPastEntry)),
    resources: byName(isBytes),
    dropped: optional(isTables),
  }),
});

const hasGlobals = having({
  state: having({ tables: having({ [GLOBALS]: having({ rows: starting(starting((id) => id === 0)) }) }) }),
});
const hasChunks = having({ lists: byName(having({ all: listOf(isCount), changes: listOf(isCount) })), bytes: isBytes });

export const isPlainSnapshot: Shape = (value) => hasState(value) && hasGlobals(value);
export const isChunkedSnapshot: Shape = (value) => hasState(value) && hasChunks(value);

const hasOmissions = having({ skipsRule: optional(isFlag), skipsLeave: optional(listOf(isCount)) });
const isControlMap: Shape = (value) =>
  value instanceof Map && [...value].every(([player, controls]) => isCount(player) && isObject(controls));

/** The steps that are stored as they are. A tick or an input is, only if it has omissions. */
const STEPS = new Map<unknown, Shape>([
  ['start', isObject],
  ['tick', having({ controls: isControlMap })],
  ['input', having({ player: isCount, name: isText, payload: isObject })],
  ['wait', having({ until: isNumber })],
  ['clock', having({ now: isNumber })],
  ['join', isNewcomer],
  ['arrive', having({ newcomers: listOf(isNewcomer), failure: optional(having({ to: isAddress, reason: isText })) })],
  ['transfer', having({ transfer: isCount, world: optional(isCount), refusal: optional(isText) })],
  ['party', having({ player: isCount, party: optional(isCount) })],
  ['saved', having({ player: isCount, copy: optional(having(SAVED_COPY)) })],
  ['leave', having({ player: isCount })],
  ['lag', having({ player: isCount, ms: isNumber })],
  ['presence', having({ player: isCount, connected: isFlag })],
  ['rename', having({ player: isCount, name: isText, guest: isFlag })],
  ['server', having({ name: isText, payload: isObject, from: optional(isAddress) })],
  ['returned', having({ to: isAddress, name: isText, payload: isObject, reason: isText })],
  ['result', having({ call: isCount, outcome: isOutcome })],
]);

/** The frequent steps are lists, with their payloads' values in the order of the schema. */
export const TICK = 0;
export const INPUT = 1;

const isControls = starting(isCount);

/** Whether this is a list of steps and hashes, for a game with so many inputs. */
export function areEntries(value: unknown, inputs: number): boolean {
  return listOf((entry) => {
    if (isObject(entry)) return hasOmissions(entry) && (STEPS.get(entry.kind)?.(entry) ?? false);
    if (!Array.isArray(entry)) return isNumber(entry);
    if (entry[0] === INPUT) return isCount(entry[1]) && isCount(entry[2]) && entry[2] < inputs;
    return entry[0] === TICK && entry.every((controls, i) => !i || isControls(controls));
  })(value);
}
