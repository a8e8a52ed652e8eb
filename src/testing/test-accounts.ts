import { type Schema, savedName } from '../game/schema/schema.js';
import type { Payload } from '../game/schema/values.js';
import { seatedAs } from '../host/world/requests.js';
import { seeAway } from '../host/world/saved-data.js';
import type { TestHost } from './test-host.js';

/** The accounts of one test and their saved data, which one of its worlds at a time may have. */
export class TestAccounts {
  /** The highest that has been given out. */
  last = 0;
  private readonly hosts = new Set<TestHost>();
  private readonly records = new Map<string, Payload>();

  /** Keeps what a world saves. */
  follow(host: TestHost, schema: Schema): void {
    this.hosts.add(host);
    host.observers.add({
      store: (effect) => effect.kind === 'save' && this.write(schema, effect.account, effect.data),
    });
  }

  write(schema: Schema, account: number, record: Payload): void {
    this.records.set(`${savedName(schema)} ${account}`, record);
  }

  read(schema: Schema, account: number): Payload | undefined {
    for (const host of this.holders(schema, account)) host.flush();
    return this.records.get(`${savedName(schema)} ${account}`);
  }

  /** The worlds that have the account's saved data. */
  holders(schema: Schema, account: number): TestHost[] {
    return [...this.hosts].filter(({ current }) => {
      const { schema: other } = current.game;
      const seated =
        current.isLive && other.saved && savedName(other) === savedName(schema) && seatedAs(current, account);
      return seated && !seated.lacksSaved;
    });
  }

  /** Takes an account's saved data from any other world, for this one. */
  handOver({ current }: TestHost, account: number): Payload | undefined {
    const { schema } = current.game;
    for (const host of schema.saved ? this.holders(schema, account) : []) {
      if (host.current === current) continue;
      host.act((world) => {
        const player = seatedAs(world, account)?.player as number;
        if (world.game.schema.seats.keep) seeAway(world, player);
        else world.run({ kind: 'leave', player });
      });
    }
    return this.read(schema, account);
  }
}
