import { systemClock } from '../base/clock.js';
import { ensureFor, requireShape } from '../game/checks/mistakes.js';
import type { Payload } from '../game/schema/values.js';
import { Refused } from '../host/protocol/messages.js';
import { admit } from '../host/world/async-hooks.js';
import { seatPlayer } from '../host/world/requests.js';
import { VERSION_KEY } from '../world/engine/saved-record.js';
import { type Person, personOf } from '../world/engine/step.js';
import { readSaved } from '../world/journal/read-saved.js';
import type { TestAccounts } from './test-accounts.js';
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

  constructor(
    private readonly host: TestHost,
    private readonly accounts: TestAccounts,
  ) {
    for (const { player, account } of host.world.data.roster.players.values()) {
      this.seats.set(player, new TestSeat(host, accounts, player));
      accounts.last = Math.max(accounts.last, account);
    }
  }

  /** `own` is the key that only this way of arriving takes. */
  private check(arrival: Arrival, own: 'profile' | 'request'): void {
    const ensure = ensureFor(this.host.world.game.schema.id);
    requireShape(ensure, arrival, 'arrival', "{ name: 'Ann' }", `name account guest party saved savedVersion ${own}`);
  }

  private personOf({ account = this.accounts.last + 1, name = `P${account}`, guest = true, party }: Arrival): Person {
    if (!Number.isSafeInteger(account) || account < 1)
      throw new RangeError(`An account is a whole number from 1, not ${account}`);
    this.accounts.last = Math.max(this.accounts.last, account);
    return personOf({ account, name, guest, party });
  }

  /** Only what an older version stored may differ from the schema. */
  private recordOf(account: number, { saved, savedVersion }: Arrival): Payload {
    const { game } = this.host.world;
    if (savedVersion !== undefined) return { ...saved, [VERSION_KEY]: savedVersion };
    const stored = this.accounts.read(game.schema, account);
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
    if (seated) {
      const own = this.seat(seated.player);
      if (game.schema.seats.keep && !seated.connected) own.back();
      return own;
    }
    if (roster.players.size - roster.bots >= game.schema.seats.max)
      throw new Refused({ cause: 'rejected', message: `All ${game.schema.seats.max} seats are taken` });
    this.accounts.handOver(host, person.account);
    const saved = this.recordOf(person.account, arrival);
    const profile = arrival.profile === undefined ? {} : game.check.profile(arrival.profile);
    if (arrival.saved) this.accounts.write(game.schema, person.account, saved);
    return host.act((world) => {
      try {
        seatPlayer(world, { world: world.key, person, profile, saved }, () => {});
      } catch (refusal) {
        throw host.thrown.splice(0)[0] ?? refusal;
      }
      return this.newSeat(roster.lastPlayer);
    });
  }

  /** For a player who has just joined. */
  newSeat(player: number): TestSeat {
    const { frameBuilder, data } = this.host.world;
    const viewer = frameBuilder.viewer(player);
    const greeting = data.events.filter((event) => frameBuilder.visibility.hears(viewer, event));
    const seat = new TestSeat(this.host, this.accounts, player, greeting);
    this.seats.set(player, seat);
    return seat;
  }

  async admit(arrival: Arrival = {}): Promise<TestSeat> {
    this.check(arrival, 'request');

    const person = this.personOf(arrival);
    const profile = await admit(
      this.host.world.data,
      { person, request: arrival.request, saved: this.recordOf(person.account, arrival) },
      systemClock,
    );
    return this.join({ ...person, saved: arrival.saved, savedVersion: arrival.savedVersion, profile });
  }

  seat(player: number): TestSeat {
    const seat = this.seats.get(player) ?? this.host.act(() => new TestSeat(this.host, this.accounts, player));
    this.seats.set(player, seat);
    return seat;
  }
}
