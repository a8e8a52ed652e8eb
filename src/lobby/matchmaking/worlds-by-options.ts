import { SortedNumbers } from '../../base/sorted-numbers.js';
import { type Payload, sameValue } from '../../game/schema/values.js';
import { encodeStored } from '../../world/journal/records.js';

/** The worlds that have the same options. */
interface Group {
  readonly key: string;
  readonly options: Payload;
  readonly orders: SortedNumbers;
}

/** Some worlds of one game, oldest first. A search tests each set of options once, however many worlds have it. */
export class WorldsByOptions<World> {
  private readonly members = new Map<number, { readonly world: World; readonly group: Group }>();
  private readonly groups = new Map<string, Group>();
  /** The oldest world of each group. */
  private readonly firsts = new SortedNumbers();

  /** `order` is lower for an older world, and the same for no two. */
  add(order: number, world: World, options: Payload): void {
    const member = this.members.get(order);
    // Both ways, since a reload may add an option or take one away.
    if (member && sameValue(member.group.options, options) && sameValue(options, member.group.options)) return;
    this.delete(order);
    const key = Buffer.from(encodeStored(options)).toString('latin1');
    const group = this.groups.get(key) ?? { key, options, orders: new SortedNumbers() };
    this.members.set(order, { world, group });
    this.change(group, () => group.orders.add(order));
  }

  delete(order: number): void {
    const group = this.members.get(order)?.group;
    if (!group) return;
    this.members.delete(order);
    this.change(group, () => group.orders.delete(order));
  }

  private change(group: Group, change: () => void): void {
    const before = group.orders.values.at(0);
    change();
    const after = group.orders.values.at(0);
    if (before === after) return;
    if (before === undefined) this.groups.set(group.key, group);
    else this.firsts.delete(before);
    if (after === undefined) this.groups.delete(group.key);
    else this.firsts.add(after);
  }

  oldest(fits: (options: Payload) => boolean, isWanted: (world: World) => boolean): World | undefined {
    const worldAt = (order: number): World | undefined => this.members.get(order)?.world;
    let best = Infinity;
    for (const first of this.firsts.values) {
      if (first > best) break;
      const group = this.members.get(first)?.group as Group;
      if (fits(group.options))
        best = Math.min(best, group.orders.values.find((order) => isWanted(worldAt(order) as World)) ?? best);
    }
    return worldAt(best);
  }
}
