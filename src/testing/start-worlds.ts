import type { Definition, Game } from '../game/api/definition.js';
import type { Address } from '../game/api/mail.js';
import { ensureFor, requireShape } from '../game/checks/mistakes.js';
import type { GameRules } from '../game/define-game.js';
import { isListedKey } from '../game/schema/schema.js';
import type { Payload } from '../game/schema/values.js';
import { checkWorldKey } from '../game/schema/world-key.js';
import { seatedAs } from '../host/world/requests.js';
import { changeSaved, mergeSaved } from '../host/world/saved-data.js';
import type { Effect } from '../world/engine/effect.js';
import type { Posting } from '../world/engine/letters.js';
import type { LoadedGame } from '../world/engine/loaded-game.js';
import type { WorldIdentity } from '../world/engine/world-state.js';
import { readSaved } from '../world/journal/read-saved.js';
import { hostWorld, loadGame } from './start-world.js';
import type { TestAccounts } from './test-accounts.js';
import { type MailParent, TestMail } from './test-mail.js';
import { catchUp, type HostedTest, newShared, requireDuration, type Shared } from './test-world.js';
import type { Settings, StartSettings, TestWorlds } from './types.js';

const identityOf = ({ host }: HostedTest) => host.current.data.origin.identity as WorldIdentity;
const gameOf = ({ host }: HostedTest): string => host.current.game.schema.id;
const hasEnded = ({ run }: HostedTest): boolean => run.ended !== undefined;

/** `TestWorlds` describes this, with each game's types. */
class Worlds implements MailParent {
  readonly accounts: TestAccounts;
  private readonly shared: Shared;
  private readonly mail = new TestMail(this);
  private readonly byId = new Map<number, HostedTest>();
  /** The worlds that transfers have made, by what their letters call them. */
  private readonly byInvite = new Map<string, HostedTest>();
  private lastId = 0;

  constructor(
    private readonly games: ReadonlyMap<string, LoadedGame>,
    private readonly settings: Settings,
  ) {
    this.shared = newShared(settings.now);
    this.accounts = this.shared.accounts;
  }

  get now(): number {
    return this.shared.clock.date();
  }

  get letters(): number {
    return this.mail.waiting.length;
  }

  private loaded({ id }: Pick<Game, 'id'>): LoadedGame {
    const game = this.games.get(id);
    if (game) return game;
    throw new Error(
      `The game ${id} is not among those that startWorlds was given: ${[...this.games.keys()].join(', ')}`,
    );
  }

  private living(game?: string): HostedTest[] {
    return [...this.byId.values()].filter((world) => !hasEnded(world) && gameOf(world) === (game ?? gameOf(world)));
  }

  private withKey(game: string, key: string): HostedTest | undefined {
    return this.living(game).find((world) => identityOf(world).key === key);
  }

  private async start(game: LoadedGame, given: StartSettings<Definition>): Promise<HostedTest> {
    const { schema } = game;
    const { seed = 1, onError } = this.settings;
    const id = ++this.lastId;
    const options = isListedKey(schema, given.key) ? schema.worlds?.[given.key] : given.options;
    const observer = { store: (effect: Effect) => effect.kind === 'post' && this.mail.waiting.push(effect) };
    const world = await hostWorld(
      game,
      id,
      { ...given, options, seed: `${seed} ${id}`, onError, observer } as StartSettings<Definition>,
      this.shared,
    );
    this.byId.set(id, world);
    return world;
  }

  async addressee(
    { game, id, key }: Address,
    { options, invite = '' }: Pick<Posting, 'options' | 'invite'>,
  ): Promise<HostedTest | string> {
    const loaded = this.games.get(game);
    const found =
      id !== undefined ? this.byId.get(id) : key !== undefined ? this.withKey(game, key) : this.byInvite.get(invite);
    if (found && gameOf(found) !== game) return `World ${id} is no world of ${game}`;
    if (!found && id !== undefined) return 'The world has ended';
    if (!loaded) return `The world has ended: The server has no game ${game}`;
    const world = found ?? (await this.start(loaded, { key, options } as StartSettings<Definition>));
    if (invite) this.byInvite.set(invite, world);
    return hasEnded(world) ? `The world has ended: ${world.run.ended}` : world;
  }

  async run(game: Game, settings: StartSettings<Definition> = {}): Promise<unknown> {
    requireShape(ensureFor(game.id), settings, 'settings', "{ key: 'main' }", 'key options level teams matched');
    const key = settings.key === undefined ? undefined : checkWorldKey(settings.key);
    return (
      (key !== undefined && this.withKey(game.id, key)) ||
      (await this.start(this.loaded(game), { ...settings, key }))
    ).run;
  }

  world(game: Game, world: string | number): unknown {
    const { id } = this.loaded(game).schema;
    const found = typeof world === 'number' ? this.byId.get(world) : this.withKey(id, checkWorldKey(world));
    if (found && gameOf(found) === id) return found.run;
    throw new Error(
      `The game ${id} has no world ${JSON.stringify(world)}. Mail makes one only at deliver() or advance()`,
    );
  }

  all(game: Game): unknown[] {
    return this.living(this.loaded(game).schema.id).map(({ run }) => run);
  }

  seat(game: Game, account: number): unknown {
    for (const { host, seating } of this.living(this.loaded(game).schema.id).reverse()) {
      const seated = seatedAs(host.current, account);
      if (seated) return seating.seat(seated.player);
    }
    throw new Error(`Account ${account} has no seat in a world of ${game.id}`);
  }

  myWorlds(account: number): object[] {
    return this.living().flatMap((world) => {
      const { current } = world.host;
      const { id, key } = identityOf(world);
      const seated = current.game.schema.seats.keep && seatedAs(current, account);
      if (!seated) return [];
      return {
        world: id,
        game: gameOf(world),
        key,
        note: seated.note ?? '',
        data: seated.noteData && JSON.parse(seated.noteData),
      };
    });
  }

  saved(game: Game, account: number): Payload {
    const loaded = this.loaded(game);
    return readSaved(loaded, this.accounts.read(loaded.schema, account)).saved;
  }

  save(game: Game, account: number, changes: Payload): void {
    const { accounts } = this;
    const loaded = this.loaded(game);
    const [holder] = accounts.holders(loaded.schema, account);
    if (holder) holder.act((world) => changeSaved(world, account, changes));
    else accounts.write(loaded.schema, account, mergeSaved(loaded, accounts.read(loaded.schema, account), changes));
  }

  deliver(): Promise<void> {
    return this.mail.deliver();
  }

  async advance(ms: number): Promise<void> {
    const { clock } = this.shared;
    const end = clock.now() + ms;
    requireDuration(ms);
    await this.deliver();
    while (clock.nextDue <= end) {
      clock.advanceTo(clock.nextDue);
      if (this.letters) await this.deliver();
    }
    clock.advanceTo(end);
    for (const { host } of this.living()) catchUp(host);
    await this.deliver();
  }
}

/** Starts several games' worlds in this process, with one calendar, and mail and transfers between them. */
export async function startWorlds(games: readonly GameRules[], settings: Settings = {}): Promise<TestWorlds> {
  if (!Array.isArray(games)) throw new TypeError('startWorlds needs a list of games, each with its rules');
  const loaded = new Map(games.map((game) => [game?.id, loadGame(game, settings, 'seed bots now')]));
  const worlds = new Worlds(loaded, settings);
  for (const game of games) for (const key of Object.keys(game.schema.worlds ?? {})) await worlds.run(game, { key });
  // The engine knows a game only by its schema, which gives it all of these types.
  return worlds as unknown as TestWorlds;
}
