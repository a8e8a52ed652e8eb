import type { WorldReport } from '../host/protocol/messages.js';
import { handleCommand } from '../host/world/commands.js';
import type { AdapterData } from '../world/engine/loaded-game.js';
import type { EmittedEvent } from '../world/engine/world-state.js';
import type { TestHost } from './test-host.js';

let lastChannel = 0;

/** A client of the game's text mode, or of the adapter at `path`. */
export class TestChannel {
  readonly received: AdapterData[] = [];
  readonly log: string[] = [];
  private readonly id = ++lastChannel;

  constructor(
    private readonly host: TestHost,
    private readonly viewer: number,
    private readonly path: string | undefined,
    greeting: EmittedEvent[],
  ) {
    host.act(({ frameBuilder, isLive }) => {
      if (!isLive || !frameBuilder.has(viewer)) throw new Error('The player has left, or the world has ended');
      frameBuilder.viewer(viewer).backlog = greeting;
      host.observers.add(this);
      this.attach();
    });
  }

  attach(): void {
    const { id, viewer, path } = this;
    handleCommand(this.host.world, { type: 'open', world: this.host.world.key, link: id, viewer, path });
  }

  report(report: WorldReport): void {
    if (report.type === 'broadcast' && report.path === this.path && report.newestLink >= this.id)
      this.received.push(report.data);
    if (!('link' in report) || report.link !== this.id) return;
    if (report.type === 'output') this.received.push(report.data);
    else if (report.type === 'note') this.log.push(report.message);
    else this.host.observers.delete(this);
  }

  send(data: AdapterData): void {
    this.host.act((world) => handleCommand(world, { type: 'data', world: world.key, link: this.id, data }));
  }
}
