import type { Address } from '../game/api/mail.js';
import { pauseReason } from '../host/protocol/failures.js';
import { Refused } from '../host/protocol/messages.js';
import { takeLetters } from '../host/world/mailbox.js';
import { seatedAs, seatGroup } from '../host/world/requests.js';
import type { Letter, Posting, Traveller } from '../world/engine/letters.js';
import { encodeStored } from '../world/journal/records.js';
import type { TestAccounts } from './test-accounts.js';
import type { HostedTest } from './test-world.js';

/** Past this many letters in one `deliver`, some worlds answer each other for ever. */
const MAX_DELIVERIES = 100_000;

/** With a `reason`, it is on its way back. */
type Waiting = Posting & { readonly reason?: string };

export interface MailParent {
  readonly accounts: TestAccounts;
  /** The world at an address, which is made if need be, or why there is none. */
  addressee(to: Address, making: Pick<Posting, 'options' | 'invite'>): Promise<HostedTest | string>;
}

function lackOfRoom({ host: { world } }: HostedTest, travellers: readonly Traveller[]): string | undefined {
  const { roster } = world.data;
  const needed = travellers.filter(({ person }) => !seatedAs(world, person.account)).length;
  if (roster.players.size - roster.bots + needed <= world.game.schema.seats.max) return undefined;
  return needed > 1 ? `The world has no room for ${needed} more` : 'World is full';
}

/** Does for a test's worlds what the store and the lobby do for a server's: it carries letters, and players with them. */
export class TestMail {
  readonly waiting: Waiting[] = [];

  constructor(private readonly parent: MailParent) {}

  /** Delivers all that waits, and all that this leads to. A paused world's letters wait on, in their order. */
  async deliver(): Promise<void> {
    const { waiting } = this;
    const held: Waiting[] = [];
    try {
      for (let count = 0, next = waiting.shift(); next; next = waiting.shift()) {
        if (++count > MAX_DELIVERIES)
          throw new Error(`The worlds have sent each other ${MAX_DELIVERIES} letters, and go on`);
        if (!(await this.deliverOne(next))) held.push(next);
      }
    } finally {
      waiting.unshift(...held);
    }
  }

  /** Returns false if the letter has to wait. */
  private async deliverOne(waiting: Waiting): Promise<boolean> {
    const { letter, world: id, reason } = waiting;
    const address = reason !== undefined ? letter.from : id === undefined ? letter.to : { game: letter.to.game, id };
    const to = await this.parent.addressee(address, waiting);
    const isTransfer = reason === undefined && (letter.kind === 'request' || letter.kind === 'arrival');
    const pause = typeof to === 'string' ? undefined : to.host.current.pause;
    if (pause && !isTransfer) return false;
    const refusal = typeof to === 'string' ? to : pause ? pauseReason(pause) : this.hand(to, waiting);
    if (typeof refusal === 'string' && reason === undefined && letter.kind !== 'acceptance')
      this.waiting.push({ letter, reason: refusal });
    return refusal !== undefined;
  }

  /** Returns why the letter goes back, `null` if it does not, and nothing if it has paused the world. */
  private hand(to: HostedTest, { letter, reason }: Waiting): string | null | undefined {
    const travellers = 'travellers' in letter ? letter.travellers : [];
    const refusal = reason === undefined && travellers.length ? lackOfRoom(to, travellers) : undefined;
    if (refusal) return refusal;
    if (letter.kind === 'arrival') return this.arrive(to, letter, reason);
    const saved = travellers.map(({ person }) =>
      this.parent.accounts.read(to.host.current.game.schema, person.account),
    );
    return to.host.act((world) =>
      takeLetters(world, [{ id: 0, data: encodeStored(letter), reason: reason ?? null, saved }]),
    )[0];
  }

  private arrive(
    { host, seating }: HostedTest,
    { travellers, from, to }: Letter & { kind: 'arrival' },
    reason: string | undefined,
  ): string | null | undefined {
    const group = travellers.map(({ person, profile, oldProfile = {} }) => ({
      person,
      profile: reason === undefined ? profile : oldProfile,
      saved: this.parent.accounts.handOver(host, person.account),
    }));
    return host.act((world) => {
      const { roster } = world.data;
      const { lastPlayer } = roster;
      try {
        seatGroup(
          world,
          {
            group,
            letter: { id: 0, epoch: world.epoch, from, failure: reason === undefined ? undefined : { to, reason } },
          },
          () => {},
        );
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        return reason === undefined ? error.message : undefined;
      }
      for (const player of roster.list) if (player > lastPlayer) seating.newSeat(player);
      return null;
    });
  }
}
