import type { ReplayEvent, ReplayEvents, ReplayFrame } from 'tickwell/client';

export type FetchEvents = (until: number) => Promise<ReplayEvents>;

const MAX_EVENTS = 20;

/** The last events before the moment that is shown. Frames bring them as they pass, and after a seek the server does. */
export class EventLog {
  /** Oldest first. It is a new list whenever the log has changed. */
  events: readonly ReplayEvent[] = [];
  /** The log tells of all after this time, or of all there is if it is absent. */
  since: number | undefined;
  /** The seek whose earlier events have yet to come. */
  private seek: { readonly time: number } | undefined;
  private isFetching = false;

  constructor(private readonly fetchEvents: FetchEvents) {}

  get isLoading(): boolean {
    return !!this.seek;
  }

  restart(time: number): void {
    this.seek = { time };
    this.since = time;
    this.events = [];
  }

  add({ time, events }: ReplayFrame): void {
    if (events.length)
      this.events = [...this.events, ...events.map((event) => ({ ...event, time }))].slice(-MAX_EVENTS);
  }

  /** Fetches what came before the last seek, if that is still to do. The replay plays on if it fails. */
  async fill(): Promise<void> {
    const { seek } = this;
    if (!seek || this.isFetching) return;
    this.isFetching = true;
    const earlier = await this.fetchEvents(seek.time).catch(() => ({ events: [], since: seek.time }));
    this.isFetching = false;
    if (seek !== this.seek) return;
    this.seek = undefined;
    this.since = earlier.since;
    this.events = [...earlier.events, ...this.events].slice(-MAX_EVENTS);
  }
}
