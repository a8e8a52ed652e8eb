import type { TableLayout } from '../tables/row.js';

/** A player's number, or a group's name. */
export type Member = number | string;

/** An audience with its words worked out: everyone, or just these members. */
export type Members = 'all' | readonly Member[];

export const RESERVED_GROUPS: readonly string[] = ['all', 'owner', 'nobody'];

export function membersOf(audience: unknown, owner?: number): Members {
  if (audience === 'all') return audience;
  const named = (Array.isArray(audience) ? audience : [audience]) as Member[];
  if (named.includes('all')) return 'all';
  const members = named.map((member) => (member === 'owner' ? (owner ?? 'nobody') : member));
  return members.filter((member, i) => member !== 'nobody' && members.indexOf(member) === i);
}

/** Who a table's or field's `visibleTo` means, for the row with these values. */
export function audienceIn(layout: TableLayout, values: readonly unknown[], visibleTo: string): Members {
  if (visibleTo === 'all') return visibleTo;
  const column = RESERVED_GROUPS.includes(visibleTo)
    ? undefined
    : layout.columns.find(({ name }) => name === visibleTo);
  return membersOf(column ? values[column.index] : visibleTo, values[layout.roles.owner] as number | undefined);
}
