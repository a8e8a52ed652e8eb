import { expect, test } from 'vitest';
import { project } from '../../test/support/process/dev-project.js';
import { GameError, UpgradeError } from '../supervisor/game-error.js';
import { faultOfRefusal } from './fault.js';

const RULES = `export default game.rules({
  tick(world) {
    const { runners, coins } = world.tables;
    if (/[}'(]/.test(\`)\`)) world.emit('won', { name: winner.name, on: 1 });
  },
  on: { async dash() {} }, // HERE
});`;

const gameWith = (id: string, body: string) => `export const game = defineGame({\n  id: ${id},\n${body}\n});`;
const RUNNERS = `  description: 'tables: { runners: { name: }', // runners: { name,
  events: { runners: { name: t.string() } },
  tables: {
    runners: t.table({
      goal: t.record({ name: t.string() }),
      'name': t.string(4), // HERE
    }),
  },`;

/** The line that a refusal marks. */
function marked(files: Record<string, string>, errorOf: (pathOf: (name: string) => string) => GameError) {
  const { pathOf } = project(files);
  return faultOfRefusal(errorOf(pathOf), Object.keys(files).map(pathOf)).excerpt.find(({ column }) => column)?.text;
}

const misfit = (field: string) => () =>
  new UpgradeError(
    `World 1 (rush) cannot be upgraded: ${field} must be text, not 1, in row 1. Assign the field in upgrade`,
    undefined,
    'rush',
  );

test.for([
  ["'rush'", 'runners.name', RUNNERS],
  ['ID', 'runners.name', RUNNERS],
  [
    "'rush'",
    'globals.hands[].rank',
    'globals: { rank: t.int(), hands: t.list(t.record({\nrank: t.int(), // HERE\n})) }',
  ],
  ["'rush'", 'globals.card.rank', 'globals: {\ncard, // HERE\n}'],
  ["'rush'", 'a key of globals.scores', 'globals: {\nscores: t.map(t.string(4), t.int()), // HERE\n}'],
])('with the id %s, a stored %s that does not fit is marked in the schema', ([id, field, body]) => {
  const text = marked({ 'rules.ts': RULES, 'game.ts': gameWith(id, body) }, misfit(field));
  expect(text).toContain('HERE');
  expect(body).toContain(text);
});

test('of two games with the same field, the right one is marked', () => {
  const other = gameWith("'other'", RUNNERS.replace('HERE', ''));
  expect(marked({ 'a.ts': other, 'b.ts': gameWith("'rush'", RUNNERS) }, misfit('runners.name'))).toContain('HERE');
  expect(marked({ 'a.ts': other }, misfit('runners.name'))).toBeUndefined();
});

test.for(['tables: { runners }', 'tables: { runners: t.table({ ...named }), coins: t.table({ name: t.string() }) }'])(
  'no line is marked for a field that %s does not write out',
  (body) => {
    expect(marked({ 'rules.ts': RULES, 'game.ts': gameWith("'rush'", body) }, misfit('runners.name'))).toBeUndefined();
  },
);

test.for([
  ['on.dash', 'HERE'],
  ['on.missing', 'HERE'],
  ['name', 'game.rules('],
])('a mistake in %s is marked within the call that was handed it', ([key, text]) => {
  const mistake = (pathOf) =>
    new GameError(`rules.ts does not load: Game "rush": ${key} is wrong`, `Error\n    at ${pathOf('rules.ts')}:1:21`);
  expect(marked({ 'rules.ts': `${RULES}\nconst later = { name: 1 };` }, mistake)).toContain(text);
});
