import { describe, test } from 'vitest';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { SCENARIOS, SETTINGS } from './scenarios.js';

const server = sharedServer({ ...SETTINGS, games: [LASTING_GAMES] });

describe.each(Object.entries(SCENARIOS))('%s', (_subject, scenarios) => {
  for (const [name, scenario] of Object.entries(scenarios))
    test(name, () => scenario({ server, session: (options) => sessionOn(server, options) }));
});
