import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { DEFINITION_KEYS, RULES_KEYS } from '../../src/game/checks/known-keys.js';
import { t } from '../../src/game/index.js';

const read = (path: string) => readFileSync(packagePath(path), 'utf8');

function exportsOf(folder: string) {
  const found = read(`src/${folder}/index.ts`).matchAll(/^export (?:type )?(?:\{([^}]*)\}|(?:function )?(\w+))/gm);
  return Array.from(found, ([, list, one]) => (list ?? one).match(/\w+/g)).flat();
}

function membersOf(file: string, ...names: string[]) {
  return names.flatMap((name) => {
    const [body] = new RegExp(`^export interface ${name}\\b.*?^}`, 'ms').exec(read(`src/${file}.ts`));
    return Array.from(body.matchAll(/^ {2}(?:readonly )?(\w+)/gm), ([, member]) => member);
  });
}

test.for([
  [
    'game-api',
    [
      exportsOf('game'),
      Object.keys(t),
      `${DEFINITION_KEYS} ${RULES_KEYS}`.split(' '),
      membersOf(
        'game/world',
        'WorldState',
        'WorldActions',
        'Table',
        'Random',
        'Players',
        'PlayerInfo',
        'Groups',
        'Timers',
      ),
      membersOf('game/adapter', 'AdapterClient', 'AdapterHandlers', 'TextMode', 'Adapter'),
    ],
  ],
  [
    'sdk',
    [
      exportsOf('client'),
      membersOf('client/connect', 'ConnectOptions'),
      membersOf('client/session', 'Session'),
      membersOf('client/seat', 'SeatOf'),
      membersOf(
        'wire/lobby-messages',
        'AccountInfo',
        'GameInfo',
        'WorldInfo',
        'QueueProgress',
        'Leaderboard',
        'Standing',
      ),
    ],
  ],
] as const)('%s.md names every export and member', ([page, names]) => {
  const quoted = read(`docs/${page}.md`).match(/`[^`\n]+`/g);
  const named = new Set(quoted.join(' ').match(/\w+/g));
  expect(names.filter((list) => !list.length)).toEqual([]);
  expect(names.flat().filter((name) => !named.has(name))).toEqual([]);
});
