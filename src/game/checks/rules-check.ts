import type { Schema } from '../schema/schema.js';
import { DEFINITION_KEYS, fixing, RULE_NAMES, RULES_KEYS } from './known-keys.js';
import {
  type Ensure,
  ensureFor,
  isBraced,
  isPositive,
  type Loose,
  nearest,
  requireKnownKeys,
  requireShape,
} from './mistakes.js';

const HABITS = [
  ...fixing(DEFINITION_KEYS, 'It belongs in defineGame({ … })'),
  ...fixing('inputs onInput onMessage moves', 'The handlers of inputs go under on'),
  ...fixing('timers', 'The handlers of timers go under onTimer'),
  ...fixing('admit load services onAuth', 'Asynchronous code goes under outside, as admit, load and services'),
  ...fixing('onCreate onStart create init setup', 'Did you mean start?'),
  ...fixing('onJoin', 'Did you mean join?'),
  ...fixing('onLeave', 'Did you mean leave?'),
  ...fixing('onMail onPost', 'Mail is one of the serverInputs, and its handler goes under onServer'),
  ...fixing('onTick update', 'Did you mean tick?'),
];

function checkRule(ensure: Ensure, rule: unknown, where: string): void {
  if (rule === undefined) return;
  ensure(typeof rule === 'function', where, `must be a function, as in ${where.split('.').at(-1)}(…) { … }`);
  const kind = (rule as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  ensure(kind !== 'AsyncFunction', where, 'cannot be async. Wait with world.timers, and call out with world.call');
  ensure(!kind, where, 'cannot be a generator. Keep its progress in the world');
}

function checkAdapter(ensure: Ensure, adapter: Loose, where: string, known: string): void {
  if (isBraced(adapter)) requireKnownKeys(ensure, adapter, known, `${where}.`);
  ensure(typeof adapter?.open === 'function', where, 'needs an open function');
  for (const name of ['open', 'broadcast']) checkRule(ensure, adapter[name], `${where}.${name}`);
  ensure(adapter.idleMs === undefined || isPositive(adapter.idleMs), `${where}.idleMs`, 'must be above 0');
}

/** Checks that the rules handle all that the schema declares, and nothing else. */
export function checkRules(schema: Schema, given: object): void {
  const ensure = ensureFor(schema.id);
  ensure(isBraced(given), 'rules', 'takes one object, as in .rules({ join(world, player) { … } })');
  const rules = given as Record<string, Loose | undefined>;
  const { outside = {}, durability = {} } = rules;
  requireShape(ensure, outside, 'outside', '{ async admit(arrival) { … } }', 'admit load services');
  requireShape(ensure, durability, 'durability', '{ snapshotMs: 5000 }', 'snapshotMs journal');
  requireShape(ensure, rules.adapters, 'adapters', "{ '/feed': { open(client) { … } } }");
  requireShape(ensure, rules.resources, 'resources', '{ physics }');
  const handlers = [
    ['on', rules.on, 'inputs'],
    ['onTimer', rules.onTimer, 'timers'],
    ['onServer', rules.onServer, 'serverInputs'],
    ['onResult', rules.onResult, 'services'],
    ['outside.services', outside.services as Loose | undefined, 'services'],
  ] as const;
  const parents = handlers.flatMap(([where, , part]) =>
    Object.keys(schema[part]).map((name): [string, string] => [name, `Put it under ${where}`]),
  );
  requireKnownKeys(ensure, rules, RULES_KEYS, '', new Map([...HABITS, ...parents]));
  for (const name of RULE_NAMES.split(' ')) checkRule(ensure, rules[name], name);
  for (const name of ['admit', 'load'])
    ensure(['function', 'undefined'].includes(typeof outside[name]), `outside.${name}`, 'must be a function');
  for (const [where, byName = {} as Loose, part] of handlers) {
    const declared = Object.keys(schema[part]);
    requireShape(ensure, byName, where, `{ ${declared[0] ?? 'name'}(…) { … } }`);
    const unhandled = declared.filter((name) => byName[name] === undefined);
    for (const [name, handler] of Object.entries(byName)) {
      const meant = nearest(name, unhandled);
      const fix = meant ? `Did you mean ${meant}?` : `Declare ${name} under ${part}`;
      ensure(declared.includes(name), `${where}.${name}`, `handles nothing. ${fix}`);
      if (where !== 'outside.services') checkRule(ensure, handler, `${where}.${name}`);
    }
    for (const name of declared)
      ensure(
        typeof byName[name] === 'function',
        `${part}.${name}`,
        `has no handler. Add ${where}.${name} to the rules`,
      );
  }
  ensure(!rules.tick || schema.tickMs, 'tick', 'never runs without tickMs. Add tickMs to the game');
  ensure(!rules.step === !schema.controls, 'step', 'and controls go together. Add the one that is missing');
  ensure(!outside.load === !schema.level, 'outside.load', 'and level go together. Add the one that is missing');
  // A transfer brings a profile too. Whoever walks in without one gets the defaults.
  const needsProfile = Object.values(schema.profile).some(
    (spec) => spec.default === undefined && spec.kind !== 'optional',
  );
  ensure(
    outside.admit || !needsProfile || schema.entry === 'server',
    'profile',
    'comes from outside.admit. Add that or, if only transfers bring it, give its fields defaults',
  );
  ensure(
    !(rules.view || rules.spectatorView) || schema.space,
    rules.view ? 'view' : 'spectatorView',
    'needs the game to have space: { width, height }',
  );
  ensure(rules.bot || !schema.seats.bots, 'seats.bots', 'needs a bot. Add one to the rules');
  ensure(!rules.upgradeSaved || schema.saved, 'upgradeSaved', 'needs the game to have saved: { … }');
  ensure([undefined, 'undo', 'end'].includes(rules.onError as never), 'onError', "must be 'undo' or 'end'");
  ensure(
    !schema.lasting || (rules.onError as unknown) !== 'end',
    'onError',
    "cannot be 'end' in a lasting game, whose worlds no mistake may end",
  );
  const { snapshotMs, journal = true } = durability;
  ensure(typeof journal === 'boolean', 'durability.journal', 'must be true or false');
  ensure(snapshotMs === undefined || isPositive(snapshotMs), 'durability.snapshotMs', 'must be above 0');
  if (rules.text) checkAdapter(ensure, rules.text, 'text', 'open idleMs');
  for (const [path, adapter] of Object.entries(rules.adapters ?? {})) {
    checkAdapter(ensure, adapter as Loose, `adapters["${path}"]`, 'open broadcast');
    ensure(
      /^(\/[\w-]+)+$/.test(path) && path !== '/ws',
      `adapters["${path}"]`,
      'must be a path such as /feed, and not /ws',
    );
  }
  for (const [name, resource] of Object.entries(rules.resources ?? {})) {
    const whole = ['create', 'save', 'load'].every((key) => typeof (resource as Loose)?.[key] === 'function');
    ensure(whole, `resources.${name}`, 'needs create, save and load');
  }
}
