import type { Schema } from '../schema/schema.js';
import { DEFINITION_KEYS, fixing, RULE_NAMES, RULES_KEYS } from './known-keys.js';
import {
  type Demand,
  demandFor,
  demandKnownKeys,
  demandShape,
  isBraced,
  isPositive,
  type Loose,
  nearest,
} from './mistakes.js';

const HABITS = [
  ...fixing(DEFINITION_KEYS, 'It belongs in defineGame({ … })'),
  ...fixing('inputs onInput onMessage moves', 'The handlers of inputs go under on'),
  ...fixing('timers', 'The handlers of timers go under onTimer'),
  ...fixing('admit load services onAuth', 'Asynchronous code goes under outside, as admit, load and services'),
  ...fixing('onCreate onStart create init setup', 'Did you mean start?'),
  ...fixing('onJoin', 'Did you mean join?'),
  ...fixing('onLeave', 'Did you mean leave?'),
  ...fixing('onTick update', 'Did you mean tick?'),
];

function checkRule(demand: Demand, rule: unknown, where: string): void {
  if (rule === undefined) return;
  demand(typeof rule === 'function', where, `must be a function, as in ${where.split('.').at(-1)}(…) { … }`);
  const kind = (rule as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  demand(kind !== 'AsyncFunction', where, 'cannot be async. Wait with world.timers, and call out with world.call');
  demand(!kind, where, 'cannot be a generator. Keep its progress in the world');
}

function checkAdapter(demand: Demand, adapter: Loose, where: string, known: string): void {
  if (isBraced(adapter)) demandKnownKeys(demand, adapter, known, `${where}.`);
  demand(typeof adapter?.open === 'function', where, 'needs an open function');
  for (const name of ['open', 'broadcast']) checkRule(demand, adapter[name], `${where}.${name}`);
  demand(adapter.idleMs === undefined || isPositive(adapter.idleMs), `${where}.idleMs`, 'must be above 0');
}

/** Checks that the rules handle all that the schema declares, and nothing else. */
export function checkRules(schema: Schema, given: object): void {
  const demand = demandFor(schema.id);
  demand(isBraced(given), 'rules', 'takes one object, as in .rules({ join(world, player) { … } })');
  const rules = given as Record<string, Loose | undefined>;
  const { outside = {}, durability = {} } = rules;
  demandShape(demand, outside, 'outside', '{ async admit(arrival) { … } }', 'admit load services');
  demandShape(demand, durability, 'durability', '{ snapshotMs: 5000 }', 'snapshotMs journal');
  demandShape(demand, rules.adapters, 'adapters', "{ '/feed': { open(client) { … } } }");
  demandShape(demand, rules.resources, 'resources', '{ physics }');
  const handlers = [
    ['on', rules.on, 'inputs'],
    ['onTimer', rules.onTimer, 'timers'],
    ['onServer', rules.onServer, 'serverInputs'],
    ['onResult', rules.onResult, 'services'],
    ['outside.services', outside.services as Loose | undefined, 'services'],
  ] as const;
  const homes = handlers.flatMap(([where, , part]) =>
    Object.keys(schema[part]).map((name): [string, string] => [name, `Put it under ${where}`]),
  );
  demandKnownKeys(demand, rules, RULES_KEYS, '', new Map([...HABITS, ...homes]));
  for (const name of RULE_NAMES.split(' ')) checkRule(demand, rules[name], name);
  for (const name of ['admit', 'load'])
    demand(['function', 'undefined'].includes(typeof outside[name]), `outside.${name}`, 'must be a function');
  for (const [where, byName = {} as Loose, part] of handlers) {
    const declared = Object.keys(schema[part]);
    demandShape(demand, byName, where, `{ ${declared[0] ?? 'name'}(…) { … } }`);
    const unhandled = declared.filter((name) => byName[name] === undefined);
    for (const [name, handler] of Object.entries(byName)) {
      const meant = nearest(name, unhandled);
      const fix = meant ? `Did you mean ${meant}?` : `Declare ${name} under ${part}`;
      demand(declared.includes(name), `${where}.${name}`, `handles nothing. ${fix}`);
      if (where !== 'outside.services') checkRule(demand, handler, `${where}.${name}`);
    }
    for (const name of declared)
      demand(
        typeof byName[name] === 'function',
        `${part}.${name}`,
        `has no handler. Add ${where}.${name} to the rules`,
      );
  }
  demand(!rules.tick || schema.tickMs, 'tick', 'never runs without tickMs. Add tickMs to the game');
  demand(!rules.step === !schema.controls, 'step', 'and controls go together. Add the one that is missing');
  demand(!outside.load === !schema.level, 'outside.load', 'and level go together. Add the one that is missing');
  demand(outside.admit || !Object.keys(schema.profile).length, 'profile', 'comes from outside.admit. Add that');
  demand(
    !(rules.view || rules.spectatorView) || schema.space,
    rules.view ? 'view' : 'spectatorView',
    'needs the game to have space: { width, height }',
  );
  demand(rules.bot || !schema.seats.bots, 'seats.bots', 'needs a bot. Add one to the rules');
  const { snapshotMs, journal = true } = durability;
  demand(typeof journal === 'boolean', 'durability.journal', 'must be true or false');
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
