import type { Adapter as AdapterOf, TextMode as TextModeOf } from './api/adapter.js';
import type { BotOf } from './api/bot.js';
import type { Definition, FieldsOf, Game, NamesOf, TableOf } from './api/definition.js';
import type { StateOf } from './api/view.js';
import type { Resource as ResourceOf, Row as RowOf, WorldOf } from './api/world.js';
import type { Values } from './schema/field.js';

export type { Game } from './api/definition.js';
export { defineGame } from './define-game.js';
export type { Audience, Player } from './schema/field.js';
export { t } from './schema/field-types.js';

type Of<G extends Game> = Extract<G['types'], Definition>;

/** A world of a game, for functions of your own: `function respawn(world: World<typeof coins>)`. */
export type World<G extends Game> = WorldOf<Of<G>>;

/** A row as the rules see it: `Row<typeof coins, 'runners'>`. */
export type Row<G extends Game, Table extends NamesOf<Of<G>, 'tables'>> = RowOf<TableOf<Of<G>, Table>['fields']>;

/** The per-tick input, for a `step` of its own: `step(world, player, controls: Controls<typeof ships> | undefined)`. */
export type Controls<G extends Game> = Values<FieldsOf<Of<G>, 'controls'>>;

/** What `outside.load` makes, and rules, bots and clients read as `level`. */
export type Level<G extends Game> = Readonly<Values<FieldsOf<Of<G>, 'level'>>>;

/** What a client, a text mode or an adapter sees of a world. */
export type State<G extends Game> = StateOf<Of<G>>;

/** What a game's `bot` plays through: `export function bot(me: Bot<typeof coins>) { return () => { … }; }`. */
export type Bot<G extends Game> = BotOf<Of<G>>;

export type TextMode<G extends Game> = TextModeOf<Of<G>>;
export type Adapter<G extends Game> = AdapterOf<Of<G>>;
export type Resource<G extends Game, Value> = ResourceOf<Value, Of<G>>;
