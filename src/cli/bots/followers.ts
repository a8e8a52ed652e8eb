import type { LiveSeat } from '../../client/seat/live-seat.js';
import type { Payload } from '../../game/schema/values.js';

/** The seats that repeat what one thinking bot does. */
export class Followers {
  private readonly seats = new Set<LiveSeat>();

  add(seat: LiveSeat): { stop(): void } {
    this.seats.add(seat);
    return { stop: () => void this.seats.delete(seat) };
  }

  control(controls: Payload): void {
    for (const seat of this.seats) seat.control(controls);
  }

  /** No answer is read, so the seat must not wait for one. */
  send(name: string, payload: unknown): void {
    for (const seat of this.seats) {
      void seat.send(name, payload);
      seat.inputs.abandonAll('');
    }
  }
}
