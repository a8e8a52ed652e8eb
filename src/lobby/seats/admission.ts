import { savedName } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import { type Joining, Refused, type Requests } from '../../host/protocol/messages.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Person } from '../../world/engine/step.js';
import { decodeStored } from '../../world/journal/cbor.js';
import { joinRefused, LobbyError } from '../errors.js';
import type { Seat } from '../sessions/session.js';
import type { SavedDataLock } from './saved-data-lock.js';

export const MAX_KEPT_SEATS = 1000;

/** Asks one world to take players, each with their saved data. */
export class Admission {
  /** Why players were kicked so soon after joining that their seats did not yet know them. */
  private earlyKicks: Map<number, string> | undefined;
  private joinsAsked = 0;

  constructor(
    private readonly savedData: SavedDataLock,
    private readonly store: Store,
  ) {}

  /** An account's record for the world's game, as it is stored. */
  async storedFor(account: number, { facts: { schema }, id }: LocalWorldHandle): Promise<Payload | undefined> {
    const stored = schema.saved && id !== undefined && (await this.store.query('saved', savedName(schema), account));
    return stored ? decodeStored(stored) : undefined;
  }

  /** What `admit` throws may tell of the author's services, so it is for the log and not for whoever knocks. */
  async profileOf(person: Person, world: LocalWorldHandle, request: unknown): Promise<Payload> {
    const saved = await this.storedFor(person.account, world);
    return world.ask('admit', { person, request, saved }).catch((error) => {
      if (!(error instanceof Refused) || error.refusal.cause !== 'error') throw error;
      throw new Refused({ ...error.refusal, message: 'The game could not check your admission' });
    });
  }

  /** Throws unless each of these accounts may keep one more seat. */
  async requireKeepable(accounts: readonly number[]): Promise<void> {
    for (const account of accounts)
      if ((await this.store.query('countKeptSeats', account)) >= MAX_KEPT_SEATS)
        throw new LobbyError(
          'too-many',
          `Too many kept seats of one account: the limit is ${MAX_KEPT_SEATS}. Leave one`,
        );
  }

  /** For a player whom no seat knows. */
  kicked(player: number, reason: string): void {
    if (this.joinsAsked) (this.earlyKicks ??= new Map()).set(player, reason);
  }

  /**
   * Gives the seat its player. Saved data is in one world at a time, so a seat in another world of the game must go
   * first. The join is then rehearsed, so that a refusal leaves that seat as it is, and `leaveEarlier` runs if it passes.
   */
  async join(seat: Seat, world: LocalWorldHandle, leaveEarlier?: () => unknown): Promise<void> {
    const { saved } = world.facts.schema;
    const id = savedName(world.facts.schema);
    const { person, profile = {} } = seat;
    if (!saved || world.id === undefined) return this.joinWith(seat, world, undefined);
    const afterLeaving = await this.savedData.afterLeaving(id, person.account, world);
    if (afterLeaving) {
      await world.ask('rehearseJoin', { person, profile, saved: afterLeaving });
      await leaveEarlier?.();
    }
    await this.savedData.handOver(id, person.account, world, (data) => this.joinWith(seat, world, data));
  }

  /** Runs `attach` once a kept seat has its account's saved data again. */
  async takeBack({ person: { account }, player }: Seat, world: LocalWorldHandle, attach: () => void): Promise<void> {
    const lend = async (stored: Payload | undefined): Promise<void> => {
      await world.ask('lendSaved', { player: player as number, stored });
      attach();
    };
    await this.savedData.handOver(savedName(world.facts.schema), account, world, lend, { keepsSeat: true });
  }

  /** Gives all the seats their players, or none. Unless a `letter` brings them, the join is first rehearsed, as for one. */
  async joinGroup(
    seats: readonly Seat[],
    world: LocalWorldHandle,
    letter?: Requests['arrive'][0]['letter'],
  ): Promise<void> {
    const { schema } = world.facts;
    const name = savedName(schema);
    const groupWith = (records: readonly (Payload | undefined)[]): Joining[] =>
      seats.map(({ person, profile = {} }, i) => ({ person, profile, saved: records[i] }));
    const join = (records: readonly (Payload | undefined)[]): Promise<void> =>
      this.seat(seats, () => world.ask('arrive', { group: groupWith(records), letter }));
    if (!schema.saved) return join([]);
    const accounts = seats.map(({ person }) => person.account);
    if (!letter) {
      const asIfLeft = async (account: number): Promise<Payload | undefined> =>
        (await this.savedData.afterLeaving(name, account, world)) ?? this.storedFor(account, world);
      await world.ask('rehearseArrival', { group: groupWith(await Promise.all(accounts.map(asIfLeft))) });
    }
    await this.savedData.handOverAll(name, accounts, world, join, { isArriving: !!letter });
  }

  private joinWith(seat: Seat, world: LocalWorldHandle, saved: Payload | undefined): Promise<void> {
    const { person, profile = {} } = seat;
    return this.seat([seat], async () => {
      const player = await world.ask('join', { person, profile, saved });
      const kicked = this.earlyKicks?.get(player);
      if (kicked !== undefined) throw joinRefused(kicked);
      return [player];
    });
  }

  private async seat(seats: readonly Seat[], ask: () => Promise<(number | undefined)[]>): Promise<void> {
    const people = seats.map(({ person }) => person);
    this.joinsAsked++;
    try {
      for (const [i, player] of (await ask()).entries()) {
        if (player === undefined || this.earlyKicks?.has(player)) continue;
        seats[i].player = player;
        if (seats[i].person !== people[i]) seats[i].seating.rename(seats[i], seats[i].person);
      }
    } finally {
      if (--this.joinsAsked === 0) this.earlyKicks = undefined;
    }
  }
}
