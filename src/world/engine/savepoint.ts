import type { Listing } from '../../game/api/world.js';
import type { RowMark } from '../../game/tables/touched-rows.js';
import type { WorldState } from './world-state.js';

/** A moment between two rules, to which a world can be set back. Every step begins with one, so it is one flat object. */
export class Savepoint {
  private readonly time: number;
  private readonly tick: number;
  private readonly listing: Listing;
  private readonly botFill: number | undefined;
  private readonly lastCall: number;
  private readonly trace: number;
  private readonly ended: string | undefined;
  private readonly openId: number;
  private readonly hiddenId: number;
  private readonly drawn: number;
  private readonly revision: number;
  private readonly events: number;
  private readonly departures: number;
  private readonly effects: number;
  private readonly newCalls: number;
  private readonly kicks: [number, string][] | undefined;
  private readonly mark: RowMark;

  constructor(private readonly data: WorldState) {
    this.time = data.time;
    this.tick = data.tick;
    this.listing = data.listing;
    this.botFill = data.botFill;
    this.lastCall = data.lastCall;
    this.trace = data.trace;
    this.ended = data.ended;
    this.openId = data.tables.ids.open;
    this.hiddenId = data.tables.ids.hidden;
    this.drawn = data.random.drawn;
    this.revision = data.roster.revision;
    this.events = data.events.length;
    this.departures = data.departures.length;
    this.effects = data.effects.length;
    this.newCalls = data.newCalls.length;
    this.kicks = data.kicks.size ? [...data.kicks] : undefined;
    this.mark = data.tables.touched.mark();
    data.resources.mark();
  }

  /** Takes back all that has been done since. Resources wait for their `restore`. */
  rollBack(): void {
    const { data, time, tick, listing, botFill, lastCall, trace, ended } = this;
    data.tables.touched.undoTo(this.mark);
    Object.assign(data, { time, tick, listing, botFill, lastCall, trace, ended });
    Object.assign(data.tables.ids, { open: this.openId, hidden: this.hiddenId });
    data.random.rewind(this.drawn);
    data.roster.revision = this.revision;
    data.kicks.clear();
    for (const [player, reason] of this.kicks ?? []) data.kicks.set(player, reason);
    for (const output of ['events', 'departures', 'effects', 'newCalls'] as const) data[output].length = this[output];
  }
}
