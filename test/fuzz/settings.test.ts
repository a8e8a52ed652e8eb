import { variableOf } from '../../src/server/settings/define.js';
import { checkGroup, DEFAULTS, SETTINGS, StartError } from '../../src/server/settings/settings.js';
import { gatherSettings } from '../../src/server/settings/sources.js';
import { fuzz } from './harness.js';
import { mutatedLine } from './mutations.js';

const TEXTS = [
  '8080',
  '10%',
  'true',
  'rps, arena',
  '127.0.0.0/8,::1',
  'https://example.com',
  'postgres://u:p@localhost/db',
];

// A flag's text, and text in a config file, are read as a variable's is.
fuzz('settings', () => ({
  errors: [StartError],
  make(dice) {
    const key = dice.pick(Object.keys(SETTINGS));
    return { key, text: mutatedLine([String(DEFAULTS[key] ?? ''), dice.pick(TEXTS)], dice, 1000).toString() };
  },
  take({ key, text }) {
    const group = { [key]: SETTINGS[key] };
    const { values, nameOf } = gatherSettings(group, {}, { [variableOf(key)]: text });
    checkGroup(group, values, nameOf);
  },
}));
