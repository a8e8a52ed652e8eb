import { type AddressRange, numberOf, rangeOf, startOf } from '../../base/address-range.js';
import type { StoredBan } from '../../store/queries/bans.js';
import type { Ban } from '../../wire/messages/admin.js';
import { endText } from '../../wire/messages/admin-tables.js';
import type { Failure } from '../../wire/messages/lobby.js';
import { LobbyError } from '../errors.js';
import { guestName } from './credential-forms.js';

export const accountTarget = (id: number): string => `account ${id}`;

export function banOf(stored: StoredBan & { name: string | null }): Ban {
  const { target, account_id: id, name, reason, banned_by, created_at, ends_at } = stored;
  return {
    target,
    ...(id !== null && { account: { id, name: name ?? guestName(id) } }),
    reason,
    by: banned_by,
    since: created_at,
    ...(ends_at !== null && { until: ends_at }),
  };
}

/** A ban with no end gives nothing. */
export const untilText = ({ until }: Ban): string => (until === undefined ? '' : ` until ${endText(until)}`);

/** What the banned are told. It does not say who banned them. */
export function bannedFailure(ban: Ban): Failure {
  const who = ban.account ? 'You are' : 'Your address is';
  return { code: 'banned', message: `${who} banned${untilText(ban)}: ${ban.reason}` };
}

const inForce = (ban: Ban | undefined): Ban | undefined =>
  ban && (ban.until ?? Infinity) > Date.now() ? ban : undefined;

/** A process's copy of the stored bans, so that a check awaits nothing and no ban can slip in behind it. */
export class Bans {
  /** Rises with each change. */
  revision = 0;
  private readonly byTarget = new Map<string, Ban>();
  /** By the length of the prefix and then by its start, so that a check costs one look-up for each length in use. */
  private readonly byRange = new Map<number, Map<bigint, Ban>>();

  all(): Ban[] {
    return [...this.byTarget.values()];
  }

  add(ban: Ban): void {
    this.revision++;
    this.byTarget.set(ban.target, ban);
    if (ban.account) return;
    const { start, bits } = rangeOf(ban.target) as AddressRange;
    this.byRange.set(bits, (this.byRange.get(bits) ?? new Map()).set(start, ban));
  }

  remove(target: string): void {
    this.revision++;
    this.byTarget.delete(target);
    const range = rangeOf(target);
    if (!range) return;
    const ofLength = this.byRange.get(range.bits);
    if (ofLength?.delete(range.start) && !ofLength.size) this.byRange.delete(range.bits);
  }

  private ofAddress(address: string): Ban | undefined {
    const number = this.byRange.size ? numberOf(address) : undefined;
    if (number === undefined) return undefined;
    for (const [bits, bans] of this.byRange) {
      const ban = inForce(bans.get(startOf(number, bits)));
      if (ban) return ban;
    }
    return undefined;
  }

  /** The ban that keeps out this account, or anyone at this address. */
  on({ account, from }: { account?: { id: number }; from?: { ip: string } }): Ban | undefined {
    return (account && inForce(this.byTarget.get(accountTarget(account.id)))) ?? (from && this.ofAddress(from.ip));
  }

  requireNone(comer: Parameters<Bans['on']>[0]): void {
    const ban = this.on(comer);
    if (ban) throw new LobbyError('banned', bannedFailure(ban).message);
  }
}
