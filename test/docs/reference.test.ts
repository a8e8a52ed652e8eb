import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { DEFINITION_KEYS, RULES_KEYS } from '../../src/game/checks/known-keys.js';
import { readPage } from '../support/manual.js';
import { indexOf, REFERENCE_PAGES, ReferenceGaps, sectionOf } from './reference-gaps.js';

// What the reference must hold is read from the built types, so nothing public can be added without an entry.

const ENTRY_POINTS = Object.keys(REFERENCE_PAGES);
const BESIDE_GAME = ENTRY_POINTS.filter((name) => name !== 'game');
const gaps = new ReferenceGaps();

test('each entry point of the package has a reference', () => {
  const built = Object.values<{ types: string }>(JSON.parse(readPage('package.json')).exports);
  expect(built.map(({ types }) => packagePath(types))).toEqual(ENTRY_POINTS.map(indexOf));
});

test.for(ENTRY_POINTS)('each export of %s has a heading or a row of its own', (entryPoint) => {
  expect(gaps.ofExports(entryPoint)).toEqual([]);
});

test('each key, field type, rule and member of a world has a heading, with all its arguments and their fields', () => {
  expect(gaps.ofGames()).toEqual([]);
});

test('each key that a game is allowed as it loads has a heading', () => {
  expect(DEFINITION_KEYS.split(' ').filter((key) => !sectionOf('schema', key))).toEqual([]);
  expect(RULES_KEYS.split(' ').filter((key) => !sectionOf('rules', key))).toEqual([]);
});

test.for(BESIDE_GAME)('each member of the types of %s is named', (entryPoint) => {
  expect(gaps.ofMembers(entryPoint)).toEqual([]);
});

/** A file in dist, a text in it, what to add after that text, and the gap that this makes. */
const ADDITIONS = [
  ['game/index', "export { defineGame } from './define-game.js';", 'export type Extra = 1;', 'Extra'],
  ['game/api/definition', 'readonly sleep?: boolean;', 'extra?: 1;', 'extra has no entry'],
  ['game/api/definition', 'readonly region?: number;', 'max?: 1;', 'space.max has no entry'],
  ['game/schema/schema', 'readonly keep?: boolean;', 'min?: 1;', 'seats.min has no entry'],
  ['game/schema/field-types', 'boolean: () => Plain<boolean>;', 'date(): 1;', 't.date has no entry'],
  ['game/schema/field', 'key(): Field<Value, Seen, Omittable>;', 'index(): 1;', 'field.index has no entry'],
  ['game/api/world', 'end(reason?: string): void;', 'size: 1;', 'world.size has no entry'],
  ['game/api/world', 'clear(): void;', 'first(): 1;', 'world.tables.name.first has no entry'],
  ['game/api/world', 'readonly sentBack?: true;', 'leave?: 1;', 'world.players.info().leave has no entry'],
  ['game/api/world', 'at?: PointOrRow;', 'except?: 1;', 'world.emit(target).except has no entry'],
  ['game/api/rules', 'start?(world: WorldOf<D>): Done;', 'load?(): 1;', 'load has no entry'],
  [
    'game/api/rules',
    'leave?(world: WorldOf<D>, player: Player',
    ', why: 1',
    'leave has no signature with (world, player, why)',
  ],
  [
    'game/api/rules',
    'key: TimerKey | undefined',
    ', late: 1',
    'onTimer.name has no signature with (world, data, key, late)',
  ],
  ['game/api/rules', 'readonly request: unknown;', 'profile: 1;', 'outside.admit(arrival).profile has no entry'],
  ['game/api/rules', "'guest' | 'party'", " | 'team'", 'outside.admit(arrival).team has no entry'],
  ['game/api/rules', 'readonly signal: AbortSignal;', 'tries: 1;', 'outside.services.name(call).tries has no entry'],
  ['game/api/rules', 'readonly error: string;', 'code: 1;', 'onResult.name(outcome).code has no entry'],
  ['game/api/mail', 'export interface Sender {', 'at: 1;', 'onServer.name(mail).from.at has no entry'],
  ['game/api/bot', 'leave(): void;', 'say(): 1;', 'bot(bot).say has no entry'],
  ['game/api/adapter', 'log(message: string): void;', 'kick(): 1;', 'text.open(client).kick has no entry'],
  ['client/session/session', 'export interface Session {', 'extra: 1;', 'Session.extra'],
  ['client/session/party', 'export interface Party extends PartyInfo {', 'extra: 1;', 'Party.extra'],
  ['react/shared-session', 'export interface SessionState {', 'extra: 1;', 'SessionState.extra'],
  ['server/control/commands', 'export interface Server {', 'extra: 1;', 'Server.extra'],
  ['testing/types', 'export interface TestWorlds {', 'extra: 1;', 'TestWorlds.extra'],
];

test('an addition to the types that has no entry is found', () => {
  const edited = new ReferenceGaps((path, text) =>
    ADDITIONS.filter(([file]) => path === packagePath(`dist/${file}.d.ts`)).reduce(
      (sofar, [, after, added]) => sofar.replace(after, after + added),
      text,
    ),
  );
  const found = [
    ...edited.ofExports('game'),
    ...edited.ofGames(),
    ...BESIDE_GAME.flatMap((name) => edited.ofMembers(name)),
  ];
  expect(ADDITIONS.map(([, , , gap]) => gap).filter((gap) => !found.includes(gap))).toEqual([]);
});
