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
import type { FrameBuilder, Viewer } from '../../world/replication/frame-builder.js';
import type { WorldReport } from '../protocol/messages.js';

/** The most that UDP carries over IPv4. */
const MAX_DATAGRAM_BYTES = 65_507;

/** What the links need of their world. */
export interface ChannelsParent {
  readonly key: number;
  readonly game: LoadedGame;
  readonly frameBuilder: FrameBuilder;
  report(report: WorldReport): void;
  input(player: number, name: string, payload: Payload): string | undefined;
  control(player: number, controls: Payload): void;
}

interface OpenChannel {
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
export class AdapterChannels {
  private readonly channels = new Map<number, OpenChannel>();

  constructor(private readonly parent: ChannelsParent) {}

  private adapterAt(path: string | undefined): LooseAdapter | undefined {
    const { text, adapters } = this.parent.game.rules;
    return path === undefined ? text : adapters?.[path];
  }

  open(id: number, viewer: Viewer, path: string | undefined): void {
    const link: OpenChannel = { id, viewer, path };
    this.channels.set(id, link);
    this.attempt(link, () => {
      const adapter = this.adapterAt(path);
      if (!adapter) throw new Error(`The game no longer has ${path ?? 'a text mode'}`);
      link.handlers = synchronous(adapter.open(this.clientOf(link)));
    });
    for (const event of viewer.backlog ?? []) this.tell(link, event);
    viewer.backlog = undefined;
  }

  receive(id: number, data: AdapterData): void {
    const link = this.channels.get(id);
    if (link) this.attempt(link, () => link.handlers?.receive(data));
  }

  close(id: number, reason?: string): void {
    const link = this.channels.get(id);
    if (link) this.attempt(link, () => link.handlers?.close?.(reason));
    this.channels.delete(id);
    this.parent.report({ type: 'closed', world: this.parent.key, link: id });
  }

  /** Closes the links of one viewer, or all of them. */
  closeAll(reason: string | undefined, viewer?: number): void {
    for (const link of this.channels.values())
      if (viewer === undefined || link.viewer.id === viewer) this.close(link.id, reason);
  }

  /** Passes on what the newest frame held. */
  afterFrame(events: readonly EmittedEvent[], ticked: boolean): void {
    if (!this.channels.size) return;
    const { frameBuilder, game } = this.parent;
    const updates = (viewer: Viewer): boolean => (game.schema.tickMs ? ticked : frameBuilder.sawChange(viewer));
    const newestLinks = new Map<string, number>();
    for (const link of this.channels.values()) {
      for (const event of events) if (frameBuilder.visibility.hears(link.viewer, event)) this.tell(link, event);
      if (updates(link.viewer)) this.attempt(link, () => link.handlers?.update?.());
      if (link.path !== undefined) newestLinks.set(link.path, link.id);
    }
    for (const [path, newestLink] of newestLinks) {
      const adapter = this.adapterAt(path);
      if (!adapter?.broadcast || !updates(frameBuilder.viewer(SPECTATORS))) continue;
      try {
        const view = frameBuilder.visibility.stateFor(frameBuilder.viewer(SPECTATORS));
        const data = checkData(synchronous(adapter.broadcast(view)));
        this.parent.report({ type: 'broadcast', world: this.parent.key, path, newestLink, data });
      } catch (error) {
        for (const link of this.channels.values())
          if (link.path === path) this.fail(link, error, link.id === newestLink);
      }
    }
  }

  private tell(link: OpenChannel, { name, payload }: EmittedEvent): void {
    this.attempt(link, () => link.handlers?.events?.[name]?.(copyValue(payload)));
  }

  private attempt(link: OpenChannel, action: () => unknown): void {
    if (this.channels.get(link.id) !== link) return;
    try {
      synchronous(action());
    } catch (error) {
      this.fail(link, error);
    }
  }

  /** One exception may close many links, and is `logged` for one of them. */
  private fail(link: OpenChannel, error: unknown, logged = true): void {
    const world = this.parent.key;
    this.channels.delete(link.id);
    const message = `The game's ${link.path ? `adapter ${link.path}` : 'text mode'} failed: ${messageOf(error)}`;
    if (logged) this.parent.report({ type: 'note', world, link: link.id, message, stack: stackOf(error) });
    this.parent.report({ type: 'closed', world, link: link.id, fault: messageOf(error) });
  }

  private clientOf({ id, viewer, path }: OpenChannel): LooseClient {
    const { parent } = this;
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
      view: () => parent.frameBuilder.visibility.stateFor(viewer),
      send: (name, payload) => act((sender) => parent.input(sender, name, parent.game.check.input(name, payload))),
      control: (controls) => act((sender) => void parent.control(sender, parent.game.check.controls(controls))),
      write: (data) => parent.report({ type: 'output', world: parent.key, link: id, data: check(data) }),
      log: (message) =>
        parent.report({ type: 'note', world: parent.key, link: id, message: cutText(String(message), 1000) }),
    };
  }
}
