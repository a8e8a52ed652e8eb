import { cutText } from '../../base/cut-text.js';
import { messageOf, stackOf } from '../../base/errors.js';
import type { InputResult } from '../../game/api/view.js';
import { copyValue, type Payload, ValueError } from '../../game/schema/values.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type {
  AdapterData,
  LoadedGame,
  LooseAdapter,
  LooseClient,
  LooseHandlers,
} from '../../world/engine/loaded-game.js';
import { synchronous } from '../../world/engine/simulation.js';
import type { EmittedEvent } from '../../world/engine/world-state.js';
import type { Replicator, Viewer } from '../../world/replication/frame-builder.js';
import { type WorldReport } from '../protocol/messages.js';

/** The most that UDP carries over IPv4. */
const MAX_DATAGRAM_BYTES = 65_507;

/** What the links need of their world. */
export interface LinkHome {
  readonly key: number;
  readonly game: LoadedGame;
  readonly replicator: Replicator;
  report(report: WorldReport): void;
  input(player: number, name: string, payload: Payload): string | undefined;
  control(player: number, controls: Payload): void;
}

interface Link {
  readonly id: number;
  readonly viewer: Viewer;
  readonly path: string | undefined;
  handlers?: LooseHandlers;
}

function checkData(data: unknown): AdapterData {
  if (typeof data === 'string') return data;
  if (data instanceof Uint8Array) return new Uint8Array(data);
  throw new TypeError('An adapter writes a string or a Uint8Array');
}

function checkDatagram(given: unknown): AdapterData {
  const data = checkData(given);
  const bytes = Buffer.byteLength(data);
  if (bytes <= MAX_DATAGRAM_BYTES) return data;
  throw new RangeError(`A datagram holds at most ${MAX_DATAGRAM_BYTES} bytes, not ${bytes}. Write it in parts`);
}

/**
 * The clients of one world that speak through its text mode or an adapter. That code cannot change the world but by
 * inputs, so an exception in it closes its own link and no other.
 */
export class AdapterLinks {
  private readonly links = new Map<number, Link>();

  constructor(private readonly home: LinkHome) {}

  private adapterAt(path: string | undefined): LooseAdapter | undefined {
    const { text, adapters } = this.home.game.rules;
    return path === undefined ? text : adapters?.[path];
  }

  open(id: number, viewer: Viewer, path: string | undefined): void {
    const link: Link = { id, viewer, path };
    this.links.set(id, link);
    this.attempt(link, () => {
      const adapter = this.adapterAt(path);
      if (!adapter) throw new Error(`The game no longer has ${path ?? 'a text mode'}`);
      link.handlers = synchronous(adapter.open(this.clientOf(link)));
    });
    for (const event of viewer.backlog ?? []) this.tell(link, event);
    viewer.backlog = undefined;
  }

  receive(id: number, data: AdapterData): void {
    const link = this.links.get(id);
    if (link) this.attempt(link, () => link.handlers?.receive(data));
  }

  close(id: number, reason?: string): void {
    const link = this.links.get(id);
    if (link) this.attempt(link, () => link.handlers?.close?.(reason));
    this.links.delete(id);
    this.home.report({ type: 'closed', world: this.home.key, link: id });
  }

  /** Closes the links of one viewer, or all of them. */
  closeAll(reason: string | undefined, viewer?: number): void {
    for (const link of this.links.values())
      if (viewer === undefined || link.viewer.id === viewer) this.close(link.id, reason);
  }

  /** Passes on what the newest frame held. */
  afterFrame(events: readonly EmittedEvent[], ticked: boolean): void {
    if (!this.links.size) return;
    const { replicator, game } = this.home;
    const updates = (viewer: Viewer): boolean => (game.schema.tickMs ? ticked : replicator.sawChange(viewer));
    const newestLinks = new Map<string, number>();
    for (const link of this.links.values()) {
      for (const event of events) if (replicator.sight.hears(link.viewer, event)) this.tell(link, event);
      if (updates(link.viewer)) this.attempt(link, () => link.handlers?.update?.());
      if (link.path !== undefined) newestLinks.set(link.path, link.id);
    }
    for (const [path, newestLink] of newestLinks) {
      const adapter = this.adapterAt(path);
      if (!adapter?.broadcast || !updates(replicator.viewer(SPECTATORS))) continue;
      try {
        const view = replicator.sight.stateFor(replicator.viewer(SPECTATORS));
        const data = checkData(synchronous(adapter.broadcast(view)));
        this.home.report({ type: 'broadcast', world: this.home.key, path, newestLink, data });
      } catch (error) {
        for (const link of this.links.values()) if (link.path === path) this.fail(link, error, link.id === newestLink);
      }
    }
  }

  private tell(link: Link, { name, payload }: EmittedEvent): void {
    this.attempt(link, () => link.handlers?.events?.[name]?.(copyValue(payload)));
  }

  private attempt(link: Link, action: () => unknown): void {
    if (this.links.get(link.id) !== link) return;
    try {
      synchronous(action());
    } catch (error) {
      this.fail(link, error);
    }
  }

  /** One exception may close many links, and is `logged` for one of them. */
  private fail(link: Link, error: unknown, logged = true): void {
    const world = this.home.key;
    this.links.delete(link.id);
    const message = `The game's ${link.path ? `adapter ${link.path}` : 'text mode'} failed: ${messageOf(error)}`;
    if (logged) this.home.report({ type: 'note', world, link: link.id, message, stack: stackOf(error) });
    this.home.report({ type: 'closed', world, link: link.id, fault: messageOf(error) });
  }

  private clientOf({ id, viewer, path }: Link): LooseClient {
    const { home } = this;
    const check = path === undefined ? checkDatagram : checkData;
    const player = viewer.id === SPECTATORS ? undefined : viewer.id;
    const act = (action: (player: number) => string | undefined): InputResult => {
      try {
        const reason = player === undefined ? 'A spectator cannot play' : action(player);
        return reason === undefined ? { ok: true } : { ok: false, reason };
      } catch (error) {
        if (error instanceof ValueError) return { ok: false, reason: error.message };
        throw error;
      }
    };
    return {
      player,
      view: () => home.replicator.sight.stateFor(viewer),
      send: (name, payload) => act((sender) => home.input(sender, name, home.game.check.input(name, payload))),
      control: (controls) => act((sender) => void home.control(sender, home.game.check.controls(controls))),
      write: (data) => home.report({ type: 'output', world: home.key, link: id, data: check(data) }),
      log: (message) =>
        home.report({ type: 'note', world: home.key, link: id, message: cutText(String(message), 1000) }),
    };
  }
}
