import type { Delivery } from '../../host/protocol/messages.js';
import type { WaitingLetter } from '../../store/mail/letters.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Letter } from '../../world/engine/letters.js';
import { decodeStored } from '../../world/journal/records.js';
import { publicAccount } from '../accounts/accounts.js';
import { LobbyError } from '../errors.js';
import { seatGroup } from '../seats/group.js';
import type { Seating } from '../seats/seating.js';
import { LETTERS_AT_ONCE, type LetterReader } from './letter-reader.js';

const DELETED = { code: 'signed-out', message: 'The account has been deleted' };
/** What a world's own decision fails with. Any other failure passes, and the letter is offered again. */
const REFUSALS = ['join-refused', 'world-full', 'game-failed', 'too-many'];

/** The letters that a host can take by itself. The others concern the world's seats. */
const isPlain = ({ kind, reason }: WaitingLetter): boolean =>
  kind === 'mail' || kind === 'acceptance' || (kind === 'request' && reason !== null);

function refusalIn(error: unknown): string {
  if (!(error instanceof LobbyError) || !REFUSALS.includes(error.code) || error.refusal?.cause === 'gone') throw error;
  return error.refusal?.message ?? error.message;
}

/** Hands one of this server's worlds its letters, in order. */
export class MailDelivery {
  /** The epoch in which all that the world has taken is known to be stored, so that what the store has is still to take. */
  private epoch: number | undefined;
  private readonly world: LocalWorldHandle;

  constructor(
    private readonly seating: Seating,
    private readonly store: Store,
    private readonly reader: LetterReader,
  ) {
    this.world = seating.world as LocalWorldHandle;
  }

  /** Delivers some of what waits, and returns whether there may be more. */
  async deliverSome(): Promise<boolean> {
    const { world, seating } = this;
    await world.settled();
    if (seating.isClosing) return false;
    const { epoch, paused } = world;
    const letters = await this.reader.read(world.id as number, !!paused);
    if (!letters.length || seating.isClosing) return false;
    const known = this.epoch;
    this.epoch = undefined;
    if (known !== epoch) {
      await world.ask('flush', { epoch });
      this.epoch = epoch;
      return true;
    }
    const isDone = paused
      ? await this.hand(
          epoch,
          letters.map((letter) => ({ ...letter, refusal: paused })),
        )
      : await world.busyWith(this.deliverAll(epoch, letters));
    this.epoch = epoch;
    return isDone ? letters.length === LETTERS_AT_ONCE : !paused && !!world.paused;
  }

  /** Returns whether the world took them all. */
  private async deliverAll(epoch: number, letters: readonly WaitingLetter[]): Promise<boolean> {
    for (let from = 0, to = 1; from < letters.length; from = to++) {
      while (isPlain(letters[from]) && to < letters.length && isPlain(letters[to])) to++;
      const isTaken = isPlain(letters[from])
        ? this.hand(epoch, letters.slice(from, to))
        : this.deliverOne(epoch, letters[from]);
      if (!(await isTaken)) return false;
    }
    return true;
  }

  private async hand(epoch: number, letters: readonly Delivery[]): Promise<boolean> {
    return (await this.world.ask('deliver', { epoch, letters })).length === letters.length;
  }

  private async deliverOne(epoch: number, waiting: WaitingLetter): Promise<boolean> {
    if (waiting.kind === 'leave') return this.freeSeat(epoch, waiting);
    const letter = decodeStored<Letter & { kind: 'request' | 'arrival' }>(waiting.data);
    try {
      return await (letter.kind === 'request'
        ? this.request(epoch, waiting, letter)
        : this.arrive(epoch, waiting, letter));
    } catch (error) {
      const refusal = refusalIn(error);
      // Players who were sent back have nowhere else to go, and wait until the world takes them.
      if (waiting.reason !== null || !(await this.hand(epoch, [{ ...waiting, refusal }]))) return false;
      this.endIfMadeFor(letter);
      return true;
    }
  }

  /** A world that was made for a transfer is of no use once it has turned that down. */
  private endIfMadeFor({ to: { key, id } }: Letter): void {
    if (key === undefined && id === undefined && !this.seating.seats.size)
      void this.seating.stop({ cause: 'empty', reason: 'The transfer to it has failed' });
  }

  private async freeSeat(epoch: number, waiting: WaitingLetter): Promise<boolean> {
    const seat = this.seating.seats.get(Number(Buffer.from(waiting.data)));
    if (seat && !(await this.seating.vacate(seat, DELETED, true))) return false;
    return this.hand(epoch, [{ ...waiting, refusal: DELETED.message }]);
  }

  private async request(epoch: number, waiting: WaitingLetter, letter: Letter & { kind: 'request' }): Promise<boolean> {
    const { seating, world } = this;
    const { admission } = seating;
    const accounts = letter.travellers.map(({ person }) => person.account);
    if (seating.keepsSeats) await admission.requireKeepable(accounts.filter((account) => !seating.seats.has(account)));
    const saved = await Promise.all(accounts.map((account) => admission.storedFor(account, world)));
    const withdraw = seating.promise(accounts);
    const [refusal] = await world.ask('deliver', { epoch, letters: [{ ...waiting, saved }] });
    if (refusal !== null) withdraw();
    if (typeof refusal === 'string') this.endIfMadeFor(letter);
    return refusal !== undefined;
  }

  private async arrive(
    epoch: number,
    { id, reason }: WaitingLetter,
    { travellers, from, to }: Letter & { kind: 'arrival' },
  ): Promise<boolean> {
    const { seating, world, store } = this;
    const accounts = await Promise.all(travellers.map(({ person }) => store.query('accountById', person.account)));
    const members = travellers.flatMap(({ person, profile, oldProfile = {} }, i) => {
      if (!accounts[i]) return [];
      const { name, guest } = publicAccount(accounts[i]);
      return { person: { ...person, name, guest }, profile: reason === null ? profile : oldProfile };
    });
    await seatGroup(seating, members, {
      letter: { id, epoch, from, failure: reason === null ? undefined : { to, reason } },
    });
    await world.ask('flush', { epoch });
    return true;
  }
}
