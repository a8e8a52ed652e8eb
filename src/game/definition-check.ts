import type { FieldSpec, FieldSpecs } from './field.js';
import { GLOBALS, type Schema, type TableSchema } from './schema.js';
import { checkOf } from './values.js';

type Demand = (holds: unknown, where: string, fix: string) => void;
type Loose = Record<string, unknown>;

const DEFINITION_KEYS =
  'id name description version tickMs seats queue leaderboard replays space globals tables inputs controls lagCompensation events timers options level profile saved serverInputs services';
const RULES_KEYS =
  'start join leave away back renamed tick step on onTimer onServer onResult view spectatorView upgrade outside resources durability bot text adapters';
const FIXED_AUDIENCES = ['all', 'owner', 'nobody'];
const KEY_KINDS = ['number', 'string', 'enum', 'player', 'ref'];
const MAX_REGIONS = 65_536;

function demandFor(game: unknown): Demand {
  return (holds, where, fix) => {
    if (!holds) throw new Error(`Game ${JSON.stringify(game)}: ${where} ${fix}`);
  };
}

function demandKnownKeys(demand: Demand, object: object, known: string, prefix = ''): void {
  const keys = known.split(' ');
  for (const key of Object.keys(object)) {
    demand(keys.includes(key), prefix + key, `is not known. Use one of: ${keys.join(', ')}`);
  }
}

const isPositive = (value: unknown): boolean => Number.isFinite(value) && (value as number) > 0;
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) > 0;

function isJson(spec: FieldSpec): boolean {
  if (spec.kind === 'record') return Object.values(spec.fields).every(isJson);
  return spec.kind !== 'map' && spec.kind !== 'bytes' && (!('of' in spec) || isJson(spec.of));
}

/** Checks what must hold before a definition can be turned into a schema. */
export function checkDefinition(definition: {
  id: string;
  seats?: object;
  queue?: object;
  space?: object;
  tables?: Loose;
}): void {
  const demand = demandFor(definition.id);
  demandKnownKeys(demand, definition, DEFINITION_KEYS);
  demandKnownKeys(demand, definition.seats ?? {}, 'max overflow holdMs bots', 'seats.');
  demandKnownKeys(demand, definition.queue ?? {}, 'size minSize fillMs ratingGap widenPerSecond', 'queue.');
  demandKnownKeys(demand, definition.space ?? {}, 'x y width height region', 'space.');
  for (const [name, table] of Object.entries(definition.tables ?? {})) {
    demand((table as Loose | undefined)?.seenBy, `tables.${name}`, 'must be made with t.table({ … })');
    demand(name !== GLOBALS, `tables.${name}`, 'is a reserved name. Rename the table');
  }
}

function checkField(demand: Demand, schema: Schema, spec: FieldSpec, where: string, inTable: boolean): void {
  demand(spec?.kind, where, 'must be a field, such as t.int()');
  if (!inTable) {
    demand(spec.kind !== 'audience', where, 'cannot be an audience: only a table or globals can hold one');
    demand(!spec.visibleTo, where, 'cannot have visibleTo: put it on a field of a table or of globals');
    demand(!spec.unique, where, 'cannot be a key: only a field of a table can');
  }
  if (spec.kind === 'number') {
    const bounds = [spec.min, spec.max].filter((bound) => bound !== undefined);
    demand(spec.step === undefined || isPositive(spec.step), where, 'needs a step above 0');
    demand(
      bounds.every(spec.integer ? Number.isInteger : Number.isFinite),
      where,
      'needs a min and max that it can hold',
    );
    demand((spec.min ?? -Infinity) <= (spec.max ?? Infinity), where, 'needs a min that is not above its max');
  } else if ('max' in spec) demand(isCount(spec.max), where, 'needs a whole max above 0');
  if (spec.kind === 'angle') demand(isCount(spec.steps) && spec.steps <= 2 ** 30, where, 'needs 1 to 2^30 steps');
  if (spec.kind === 'enum') {
    const { values } = spec;
    const distinct = values.every((value, i) => typeof value === 'string' && values.indexOf(value) === i);
    demand(values.length && distinct, where, "needs different names, as in t.enum('red', 'blue')");
  }
  if (spec.kind === 'ref') {
    const known = schema.tables.some((table) => table.name === spec.table);
    demand(known, where, `refers to the table "${spec.table}", which the game does not have`);
  }
  if (spec.kind === 'map') {
    checkField(demand, schema, spec.keys, `a key of ${where}`, false);
    const exact = spec.keys.kind !== 'number' || spec.keys.integer;
    demand(
      KEY_KINDS.includes(spec.keys.kind) && exact,
      where,
      'needs keys that are ints, strings, enums, players or refs',
    );
  }
  if ('of' in spec) checkField(demand, schema, spec.of, spec.kind === 'optional' ? where : `${where}[]`, false);
  if (spec.kind === 'record') checkFields(demand, schema, spec.fields, where);
  if (spec.default !== undefined) {
    demand(isJson(spec), where, 'cannot have a default: maps and bytes start empty');
    checkOf(spec, `Game "${schema.id}": the default of ${where}`)(spec.default);
  }
}

function checkName(demand: Demand, name: string, where: string): void {
  const usable = /^[\p{L}_$]/u.test(name) && !(name in Object.prototype) && name !== 'toJSON';
  demand(usable, `${where}.${name}`, 'is not a usable name. Start it with a letter, and avoid the names of Object');
}

function checkFields(demand: Demand, schema: Schema, specs: FieldSpecs, where: string, inTable = false): void {
  for (const [name, spec] of Object.entries(specs)) {
    checkName(demand, name, where);
    checkField(demand, schema, spec, `${where}.${name}`, inTable);
  }
}

function checkTable(demand: Demand, schema: Schema, table: TableSchema): void {
  const where = table.name === GLOBALS ? GLOBALS : `tables.${table.name}`;
  checkName(demand, table.name, 'tables');
  checkFields(demand, schema, table.fields, where, true);
  const specs = Object.values(table.fields);
  const roles: string[] = specs.flatMap((spec) => spec.role ?? []);
  const has = (role: string): boolean => roles.includes(role);
  demand(!('id' in table.fields), `${where}.id`, 'is given by the engine. Rename the field');
  demand(
    new Set(roles).size === roles.length,
    where,
    'may have only one each of x, y, radius, width, height and owner',
  );
  demand(table.name !== GLOBALS || !roles.length, where, 'has no owner or position. Use t.player() or t.number()');
  demand(has('x') === has('y'), where, 'needs both t.x() and t.y(), or neither');
  demand(has('x') || roles.every((role) => role === 'owner'), where, 'has an extent, so it needs t.x() and t.y()');
  demand(!has('x') || schema.space, where, 'has a position, so the game needs space: { width, height }');
  demand(specs.filter((spec) => spec.unique).length < 2, where, 'may have only one key');

  const checkVisibility = (who: string, of: string): void => {
    const known = FIXED_AUDIENCES.includes(who) || table.fields[who]?.kind === 'audience';
    demand(known, of, `is visible to "${who}". Use 'all', 'owner', 'nobody' or the name of a t.audience() field`);
    demand(who !== 'owner' || has('owner'), of, `is visible to its owner, so ${where} needs a t.owner() field`);
  };
  checkVisibility(table.visibleTo, where);
  for (const [name, spec] of Object.entries(table.fields)) {
    const field = `${where}.${name}`;
    const who = spec.visibleTo ?? 'all';
    const kind = spec.kind === 'optional' ? spec.of.kind : spec.kind;
    checkVisibility(who, field);
    demand(
      !spec.unique || KEY_KINDS.includes(kind),
      field,
      'is a key, so it must be a number, string, enum, player or ref',
    );
    if (spec.kind === 'audience') {
      demand(who === 'nobody', field, 'is an audience, which is never sent. Remove its visibleTo');
      demand(!FIXED_AUDIENCES.includes(name), field, 'is a reserved name for an audience. Rename the field');
    }
    if (spec.role === 'owner') demand(who === 'all' || who === 'owner', field, "must be visible to 'all' or 'owner'");
    else if (spec.role) demand(spec.kind === 'number', field, 'is a position or extent, so it cannot be optional');
  }
}

function checkLobbyTerms(demand: Demand, { queue, seats, leaderboard = 'highest', replays = 'admins' }: Schema): void {
  demand(['highest', 'lowest', 'total'].includes(leaderboard), 'leaderboard', "must be 'highest', 'lowest' or 'total'");
  demand(['admins', 'public'].includes(replays), 'replays', "must be 'admins' or 'public'");
  if (!queue) return;
  demand(isCount(queue.size) && queue.size <= seats.max, 'queue.size', 'must be a whole number from 1 to seats.max');
  demand(isCount(queue.minSize) && queue.minSize <= queue.size, 'queue.minSize', 'must be from 1 to queue.size');
  for (const name of ['fillMs', 'ratingGap', 'widenPerSecond'] as const)
    demand(queue[name] === 0 || isPositive(queue[name]), `queue.${name}`, 'must be 0 or more');
}

export function checkSchema(schema: Schema): void {
  const demand = demandFor(schema.id);
  const { space, seats, tickMs } = schema;
  const plainId = typeof schema.id === 'string' && /^[a-z0-9][a-z0-9-]{0,39}$/.test(schema.id);
  demand(plainId, 'id', 'must be 1 to 40 lower-case letters, digits and hyphens');
  demand(typeof schema.name === 'string' && schema.name, 'name', 'must be some text');
  demand(typeof schema.description === 'string', 'description', 'must be text');
  demand(isCount(schema.version), 'version', 'must be a whole number above 0');
  demand(tickMs === undefined || (isPositive(tickMs) && tickMs >= 5), 'tickMs', 'must be at least 5, or left out');
  demand(isCount(seats.max), 'seats.max', 'must be a whole number above 0');
  demand(['refuse', 'spectate'].includes(seats.overflow), 'seats.overflow', "must be 'refuse' or 'spectate'");
  demand(seats.holdMs === 0 || isPositive(seats.holdMs), 'seats.holdMs', 'must be 0 or more');
  const { bots = 0 } = seats;
  demand(
    bots === 0 || (isCount(bots) && bots <= seats.max),
    'seats.bots',
    'must be a whole number from 0 to seats.max',
  );
  checkLobbyTerms(demand, schema);
  demand(!schema.controls || tickMs, 'controls', 'are read once a tick, so the game needs tickMs');
  if (space) {
    demand(
      [space.width, space.height, space.region].every(isPositive),
      'space',
      'needs a width, height and region above 0',
    );
    demand([space.x, space.y].every(Number.isFinite), 'space', 'needs a finite x and y');
    const regions = Math.ceil(space.width / space.region) * Math.ceil(space.height / space.region);
    demand(regions <= MAX_REGIONS, 'space.region', `makes ${regions} regions. Raise it to make at most ${MAX_REGIONS}`);
  }
  for (const name of schema.lagCompensation) {
    const known = name !== GLOBALS && schema.tables.some((table) => table.name === name);
    demand(known, 'lagCompensation', `names the table "${name}", which the game does not have`);
    demand(tickMs, 'lagCompensation', 'looks back by ticks, so the game needs tickMs');
  }
  for (const table of schema.tables) checkTable(demand, schema, table);
  for (const part of ['inputs', 'events', 'timers', 'serverInputs'] as const) {
    for (const [name, specs] of Object.entries(schema[part])) {
      checkName(demand, name, part);
      checkFields(demand, schema, specs, `${part}.${name}`);
    }
  }
  for (const part of ['controls', 'options', 'level', 'profile'] as const) {
    checkFields(demand, schema, schema[part] ?? {}, part);
  }
  for (const [name, spec] of Object.entries(schema.saved ?? {})) {
    const { visibleTo = 'owner', ...plain } = spec ?? {};
    demand(['owner', 'nobody'].includes(visibleTo), `saved.${name}`, "can be visible only to 'owner' or 'nobody'");
    checkFields(demand, schema, { [name]: plain as FieldSpec }, 'saved');
  }
  for (const [name, { request, result }] of Object.entries(schema.services)) {
    checkFields(demand, schema, request, `services.${name}.request`);
    checkFields(demand, schema, result, `services.${name}.result`);
  }
  for (const [name, spec] of Object.entries(schema.options)) {
    demand(isJson(spec), `options.${name}`, 'cannot hold a map or bytes. Use a list or a record');
    demand(spec.default !== undefined || spec.kind === 'optional', `options.${name}`, 'needs a .default(…)');
  }
}

function checkAdapter(demand: Demand, adapter: Loose, where: string, known: string): void {
  demandKnownKeys(demand, adapter ?? {}, known, `${where}.`);
  demand(typeof adapter?.open === 'function', where, 'needs an open function');
  demand(adapter.idleMs === undefined || isPositive(adapter.idleMs), `${where}.idleMs`, 'must be above 0');
}

/** Checks that the rules handle all that the schema declares, and nothing else. */
export function checkRules(schema: Schema, given: object): void {
  const demand = demandFor(schema.id);
  const rules = given as Record<string, Loose | undefined>;
  const { outside = {}, durability = {} } = rules;
  demandKnownKeys(demand, rules, RULES_KEYS);
  demandKnownKeys(demand, outside, 'admit load services', 'outside.');
  demandKnownKeys(demand, durability, 'snapshotMs journal', 'durability.');
  const handlers = [
    ['on', rules.on, 'inputs'],
    ['onTimer', rules.onTimer, 'timers'],
    ['onServer', rules.onServer, 'serverInputs'],
    ['onResult', rules.onResult, 'services'],
    ['outside.services', outside.services as Loose | undefined, 'services'],
  ] as const;
  for (const [where, byName = {} as Loose, part] of handlers) {
    for (const name of Object.keys(schema[part])) {
      demand(
        typeof byName[name] === 'function',
        `${part}.${name}`,
        `has no handler. Add ${where}.${name} to the rules`,
      );
    }
    for (const name of Object.keys(byName)) {
      demand(name in schema[part], `${where}.${name}`, `handles nothing. Declare ${name} under ${part}`);
    }
  }
  demand(!rules.tick || schema.tickMs, 'tick', 'never runs without tickMs. Add tickMs to the game');
  demand(!rules.step === !schema.controls, 'step', 'and controls go together. Add the one that is missing');
  demand(!outside.load === !schema.level, 'outside.load', 'and level go together. Add the one that is missing');
  demand(outside.admit || !Object.keys(schema.profile).length, 'profile', 'comes from outside.admit. Add that');
  demand(!(rules.view || rules.spectatorView) || schema.space, 'view', 'needs the game to have a space');
  demand(!rules.bot || typeof rules.bot === 'function', 'bot', 'must be a function that returns a function');
  demand(rules.bot || !schema.seats.bots, 'seats.bots', 'needs a bot. Add one to the rules');
  const { snapshotMs } = durability;
  demand(snapshotMs === undefined || isPositive(snapshotMs), 'durability.snapshotMs', 'must be above 0');
  if (rules.text) checkAdapter(demand, rules.text, 'text', 'open idleMs');
  for (const [path, adapter] of Object.entries(rules.adapters ?? {})) {
    checkAdapter(demand, adapter as Loose, `adapters["${path}"]`, 'open broadcast');
    demand(
      /^(\/[\w-]+)+$/.test(path) && path !== '/ws',
      `adapters["${path}"]`,
      'must be a path such as /feed, and not /ws',
    );
  }
  for (const [name, resource] of Object.entries(rules.resources ?? {})) {
    const whole = ['create', 'save', 'load'].every((key) => typeof (resource as Loose)?.[key] === 'function');
    demand(whole, `resources.${name}`, 'needs create, save and load');
  }
}
