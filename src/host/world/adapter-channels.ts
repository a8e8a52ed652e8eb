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
import { synchronous } from '../../world/engine/loaded-game.js';
import type { EmittedEvent } from '../../world/engine/world-state.js';
import type { FrameBuilder, Viewer } from '../../world/replication/frame-builder.js';
import type { WorldReport } from '../protocol/messages.js';

/** The most that UDP carries over IPv4. */
export const MAX_DATAGRAM_BYTES = 65_507;
export const MAX_LOG_LENGTH = 1000;

/** What the channels need of their world. */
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
 * inputs, so an exception in it closes its own channel and no other.
 */
export class AdapterChannels {
  private readonly channels = new Map<number, OpenChannel>();

  constructor(private readonly parent: ChannelsParent) {}

  private adapterAt(path: string | undefined): LooseAdapter | undefined {
    const { text, adapters } = this.parent.game.rules;
    return path === undefined ? text : adapters?.[path];
  }

  open(id: number, viewer: Viewer, path: string | undefined): void {
    const channel: OpenChannel = { id, viewer, path };
    this.channels.set(id, channel);
    this.attempt(channel, () => {
      const adapter = this.adapterAt(path);
      if (!adapter) throw new Error(`The game no longer has ${path ?? 'a text mode'}`);
      // A viewer sees only the changes of frames that come after it is made.
      if (adapter.broadcast) this.parent.frameBuilder.viewer(SPECTATORS);
      channel.handlers = synchronous(adapter.open(this.clientOf(channel)));
    });
    for (const event of viewer.backlog ?? []) this.tell(channel, event);
    viewer.backlog = undefined;
  }

  receive(id: number, data: AdapterData): void {
    const channel = this.channels.get(id);
    if (channel) this.attempt(channel, () => channel.handlers?.receive(data));
  }

  close(id: number, reason?: string): void {
    const channel = this.channels.get(id);
    if (channel) this.attempt(channel, () => channel.handlers?.close?.(reason));
    this.channels.delete(id);
    this.parent.report({ type: 'closed', world: this.parent.key, link: id });
  }

  /** Closes the channels of one viewer, or all of them. */
  closeAll(reason: string | undefined, viewer?: number): void {
    for (const channel of this.channels.values())
      if (viewer === undefined || channel.viewer.id === viewer) this.close(channel.id, reason);
  }

  /** Passes on what the newest frame held. */
  afterFrame(events: readonly EmittedEvent[], ticked: boolean): void {
    if (this.channels.size) this.update(events, ticked);
  }

  private update(events: readonly EmittedEvent[], ticked: boolean): void {
    const { frameBuilder, game } = this.parent;
    const updates = (viewer: Viewer): boolean => (game.schema.tickMs ? ticked : frameBuilder.sawChange(viewer));
    const newestIds = new Map<string, number>();
    for (const channel of this.channels.values()) {
      for (const event of events) if (frameBuilder.visibility.hears(channel.viewer, event)) this.tell(channel, event);
      if (updates(channel.viewer)) this.attempt(channel, () => channel.handlers?.update?.());
      if (channel.path !== undefined) newestIds.set(channel.path, channel.id);
    }
    for (const [path, newestLink] of newestIds) {
      const adapter = this.adapterAt(path);
      if (!adapter?.broadcast || !updates(frameBuilder.viewer(SPECTATORS))) continue;
      try {
        const view = frameBuilder.visibility.stateFor(frameBuilder.viewer(SPECTATORS));
        const data = checkData(synchronous(adapter.broadcast(view)));
        this.parent.report({ type: 'broadcast', world: this.parent.key, path, newestLink, data });
      } catch (error) {
        for (const channel of this.channels.values())
          if (channel.path === path) this.fail(channel, error, channel.id === newestLink);
      }
    }
  }

  private tell(channel: OpenChannel, { name, payload }: EmittedEvent): void {
    this.attempt(channel, () => channel.handlers?.events?.[name]?.(copyValue(payload)));
  }

  private attempt(channel: OpenChannel, action: () => unknown): void {
    if (this.channels.get(channel.id) !== channel) return;
    try {
      synchronous(action());
    } catch (error) {
      this.fail(channel, error);
    }
  }

  /** One exception may close many channels, and is `logged` for one of them. */
  private fail(channel: OpenChannel, error: unknown, logged = true): void {
    const world = this.parent.key;
    this.channels.delete(channel.id);
    const message = `The game's ${channel.path ? `adapter ${channel.path}` : 'text mode'} failed: ${messageOf(error)}`;
    if (logged) this.parent.report({ type: 'note', world, link: channel.id, message, stack: stackOf(error) });
    this.parent.report({ type: 'closed', world, link: channel.id, fault: messageOf(error) });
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
        parent.report({ type: 'note', world: parent.key, link: id, message: cutText(String(message), MAX_LOG_LENGTH) }),
    };
  }
}
