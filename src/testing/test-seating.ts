import { systemClock } from '../base/clock.js';
import { ensureFor, requireShape } from '../game/checks/mistakes.js';
import type { Payload } from '../game/schema/values.js';
import { Refused } from '../host/protocol/messages.js';
import { admit } from '../host/world/async-hooks.js';
import { seatPlayer } from '../host/world/requests.js';
import { VERSION_KEY } from '../world/engine/saved-record.js';
import type { Person } from '../world/engine/step.js';
import { readSaved } from '../world/journal/read-saved.js';
import type { TestHost } from './test-host.js';
import { TestSeat } from './test-seat.js';

interface Arrival extends Partial<Person> {
  readonly saved?: Payload;
  readonly savedVersion?: number;
  readonly profile?: unknown;
  readonly request?: unknown;
}

/** Does for a test's world what the lobby does for a server's: it gives out accounts and seats. */
export class TestSeating {
  private readonly seats = new Map<number, TestSeat>();
  private lastAccount = 0;

  constructor(
    private readonly host: TestHost,
    /** The stored records, by account. */
    private readonly records: ReadonlyMap<number, Payload>,
  ) {
    for (const { player, account } of host.world.data.roster.players.values()) {
      this.seats.set(player, new TestSeat(host, player));
      this.lastAccount = Math.max(this.lastAccount, account);
    }
  }

  /** `own` is the key that only this way of arriving takes. */
  private check(arrival: Arrival, own: 'profile' | 'request'): void {
    const ensure = ensureFor(this.host.world.game.schema.id);
    requireShape(ensure, arrival, 'arrival', "{ name: 'Ann' }", `name account guest saved savedVersion ${own}`);
  }

  private personOf({ account = this.lastAccount + 1, name = `P${account}`, guest = true }: Arrival): Person {
    if (!Number.isSafeInteger(account) || account < 1)
      throw new RangeError(`An account is a whole number from 1, not ${account}`);
    this.lastAccount = Math.max(this.lastAccount, account);
    return { account, name, guest };
  }

  /** Only what an older version stored may differ from the schema. */
  private recordOf(account: number, { saved, savedVersion }: Arrival): Payload {
    const { game } = this.host.world;
    if (savedVersion !== undefined) return { ...saved, [VERSION_KEY]: savedVersion };
    const stored = this.records.get(account);
    const given = game.check.saved({ ...readSaved({ schema: game.schema }, stored).saved, ...saved });
    return { [VERSION_KEY]: game.schema.version, ...stored, ...given };
  }

  join(arrival: Arrival = {}): TestSeat {
    this.check(arrival, 'profile');
    const { host } = this;
    const { game, data } = host.world;
    const { roster } = data;
    const person = this.personOf(arrival);
    const seated = [...roster.players.values()].find(({ account }) => account === person.account);
    if (seated) return this.seat(seated.player);
    if (roster.players.size - roster.bots >= game.schema.seats.max)
      throw new Refused({ cause: 'rejected', message: `All ${game.schema.seats.max} seats are taken` });
    const saved = this.recordOf(person.account, arrival);
    const profile = arrival.profile === undefined ? {} : game.check.profile(arrival.profile);
    return host.act((world) => {
      try {
        seatPlayer(world, { world: world.key, person, profile, saved }, () => {});
      } catch (refusal) {
        throw host.thrown.splice(0)[0] ?? refusal;
      }
      const player = roster.lastPlayer;
      const viewer = world.frameBuilder.viewer(player);
      const greeting = data.events.filter((event) => world.frameBuilder.visibility.hears(viewer, event));
      const seat = new TestSeat(host, player, greeting);
      this.seats.set(player, seat);
      return seat;
    });
  }

  async admit(arrival: Arrival = {}): Promise<TestSeat> {
    this.check(arrival, 'request');
    const { key, game, options } = this.host.world;
    const person = this.personOf(arrival);
    const profile = await admit(game, options, { world: key, person, request: arrival.request }, systemClock);
    return this.join({ ...person, saved: arrival.saved, savedVersion: arrival.savedVersion, profile });
  }

  seat(player: number): TestSeat {
    const seat = this.seats.get(player) ?? this.host.act(() => new TestSeat(this.host, player));
    this.seats.set(player, seat);
    return seat;
  }
}
