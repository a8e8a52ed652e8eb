import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Hono } from 'hono';
import type { Clock } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import { packagePath } from '../base/package-paths.js';
import { type Page, pagePath } from '../gateway/http/pages.js';
import { bundlePage } from '../server/bundling/bundler.js';
import { gameFiles } from '../server/bundling/find-games.js';
import { pageFolder } from '../server/catalogue.js';
import { describeReload, type Server } from '../server/control/commands.js';
import type { DevContext, DevHooks } from '../server/dev-hooks.js';
import { buildServer } from '../server/server.js';
import type { NameOf } from '../server/settings/define.js';
import type { Settings } from '../server/settings/settings.js';
import type { GameError, ReloadSummary } from '../supervisor/reload.js';
import { detailOf, faultAt, faultOfRefusal } from './fault.js';
import type { Fault, FromOverlay } from './messages.js';
import { Overlays } from './overlays.js';
import { locationsInPage, locationsInStack } from './source-location.js';
import { SourceWatch } from './source-watch.js';

/** How soon a page that is told to refresh goes, and how long its seat then waits, as for a mistake in it to be mended. */
export const REFRESH = { withinMs: 5000, holdMs: 120_000 };
const MAX_THROWN = 5;

/** Source maps are left out: a comment that moves lines is no reason to refresh. */
function hashOf(page: Page): string {
  const hash = createHash('sha256');
  for (const [name, bytes] of page) if (!name.endsWith('.map')) hash.update(`${name} ${bytes.length}`).update(bytes);
  return hash.digest('hex').slice(0, 16);
}

/** Follows an author's files, and keeps the terminal and the pages told of what is wrong with them. */
class DevTools implements DevHooks {
  readonly sources = new SourceWatch();
  readonly noteSource = this.sources.note;
  private readonly overlays: Overlays;
  private readonly hashes = new WeakMap<Page, string>();
  private piece: DevContext | undefined;
  /** Why the saved code is not the code that runs. */
  private refusal: Fault | undefined;
  /** What the code that runs has thrown. */
  private thrown: Fault[] = [];
  /** Rises when the pages must start again although they have not changed, since their worlds or scripts have stopped. */
  private restarts = 0;
  /** It stays true when the faults are dismissed. */
  private hasThrown = false;
  private hadFaults = false;
  private announced = new Map<string, string>();
  private stopWatching: (() => void) | undefined;

  constructor(
    overlayFiles: Page,
    private readonly log: Log,
  ) {
    this.overlays = new Overlays(overlayFiles, {
      faults: () => [...(this.refusal ? [this.refusal] : []), ...this.thrown],
      versionOf: (game) => `${this.contentOf(game)}.${this.restarts}`,
      willRefresh: () => this.piece?.sessions.expectRefresh(REFRESH.withinMs, REFRESH.holdMs),
      heard: (message, game) => this.heard(message, game, this.piece as DevContext),
    });
  }

  /** A page that is not a game's depends only on which games there are. */
  private contentOf(game: string): string {
    const page = this.piece?.catalogue.pages.get(game);
    if (!page) return [...(this.piece?.catalogue.pages.keys() ?? [])].join();
    if (!this.hashes.has(page)) this.hashes.set(page, hashOf(page));
    return this.hashes.get(page) as string;
  }

  open(piece: DevContext): Hono {
    this.piece = piece;
    return this.overlays.around(piece.app);
  }

  /** Runs once the server has said where it listens. */
  begin(clock: Clock): void {
    const { supervisor } = this.piece as DevContext;
    this.log.info('Watching for changes. Ctrl-C stops');
    this.announcePages();
    this.stopWatching = this.sources.start(clock, () => this.rebuild());
    const isBehind = [...supervisor.worlds].some(
      ({ facts }) => (supervisor.games.get(facts.schema.id) ?? facts).bundle !== facts.bundle,
    );
    if (this.refusal) this.printRefusal(this.refusal);
    // A stored world that did not take its upgrade says why when it is tried again.
    else if (isBehind) void this.rebuild();
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean {
    return this.overlays.upgrade(request, stream, head);
  }

  close(): void {
    this.stopWatching?.();
    this.stopWatching = undefined;
    this.overlays.close();
  }

  /** The outcome comes to `reloaded` or `refused`. */
  private async rebuild(): Promise<void> {
    await this.piece?.server.reload().catch(() => {});
  }

  switched(): void {
    this.hadFaults = !!this.refusal || this.hasThrown;
    if (this.hasThrown) this.restarts++;
    this.hasThrown = false;
    this.refusal = undefined;
    this.thrown = [];
  }

  readonly reloaded = (summary: ReloadSummary): void => {
    const { added, changed, removed, upgraded, leftBehind } = summary;
    if (added.length + changed.length + removed.length + upgraded) this.log.info(describeReload(summary));
    this.announcePages();
    if (leftBehind.length) {
      this.refusal = faultAt('upgrade', `These worlds failed in their upgrade: ${leftBehind.join(', ')}`, []);
      this.printRefusal(this.refusal);
    } else if (this.hadFaults && !this.thrown.length) this.log.info('No errors');
    this.overlays.refresh();
  };

  readonly refused = (error: GameError): void => {
    const fault = faultOfRefusal(error, this.sources.paths);
    const isNews = JSON.stringify(fault) !== JSON.stringify(this.refusal);
    this.refusal = fault;
    if (isNews && this.stopWatching) this.printRefusal(fault);
    this.overlays.showFaults();
  };

  private printRefusal(fault: Fault): void {
    const meanwhile = this.piece?.catalogue.pages.size ? 'The old code plays on' : 'No game is served';
    const orElse = fault.kind === 'upgrade' ? ', or end the worlds with the button on the page' : '';
    this.log.error(fault.message, [...detailOf(fault), `${meanwhile} until you mend this${orElse}`].join('\n'));
  }

  private announcePages(): void {
    const { server, catalogue } = this.piece as DevContext;
    const before = this.announced;
    this.announced = new Map(Array.from(catalogue.pages.keys(), (game) => [game, this.contentOf(game)]));
    for (const [game, content] of this.announced) {
      if (!before.has(game)) this.log.info(`Play ${game} at ${server.url}${pagePath(game)}`);
      else if (before.get(game) !== content) this.log.info(`The page of ${game} is refreshed`);
    }
  }

  /** Takes an error of the server's log. */
  failed(message: string, stack = ''): void {
    const fault = faultAt('rule', message, locationsInStack(stack));
    this.log.error(message, fault.locations.length ? detailOf(fault).join('\n') : stack || undefined);
    this.keep(fault);
  }

  private keep(fault: Fault): void {
    const same = ({ locations, message }: Fault): string => locations[0] ?? message;
    // A page often throws because its world did, and many worlds throw at one line.
    const others = this.thrown.filter((other) => other.kind === fault.kind && same(other) !== same(fault));
    this.hasThrown = true;
    this.thrown = [fault, ...others].slice(0, MAX_THROWN);
    this.overlays.showFaults();
  }

  private heard(message: FromOverlay, game: string, { catalogue, supervisor }: DevContext): void {
    if (message.type === 'threw') {
      const [page, file] = [catalogue.pages.get(game), catalogue.files.get(game)];
      // Only the first counts, since a page may throw in every frame that it draws.
      if (!page || !file || this.thrown.length) return;
      const locations = locationsInPage(message.stack, pagePath(game), page, pageFolder(file));
      const fault = faultAt('page', `The page of ${game} threw: ${messageOf(message.message)}`, locations);
      this.log.error(fault.message, detailOf(fault).join('\n') || undefined);
      this.keep(fault);
    } else if (message.type === 'dismiss') {
      this.thrown = [];
      this.overlays.showFaults();
    } else if (this.refusal?.kind === 'upgrade') {
      this.refusal = undefined;
      const ending = { cause: 'killed', reason: 'The rules have changed' } as const;
      void Promise.all(Array.from(supervisor.worlds, (world) => world.stop(ending))).then(() => {
        this.restarts++;
        return this.rebuild();
      });
    }
  }
}

/** Starts a server as `tickwell dev` does. Code with a mistake is no reason not to, but a path with no game is. */
export async function buildDevServer(settings: Settings, clock: Clock, log: Log, nameOf?: NameOf): Promise<Server> {
  const files = gameFiles(settings.games);
  const devHooks = new DevTools((await bundlePage(packagePath('web/dev'), undefined, 'iife')) as Page, log);
  for (const file of files) devHooks.sources.noteProjectOf(dirname(file));
  const noticing: Log = { ...log, error: (message, detail) => devHooks.failed(message, detail) };
  const server = await buildServer(settings, clock, noticing, { devHooks, nameOf });
  devHooks.begin(clock);
  return server;
}
