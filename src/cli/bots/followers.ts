import type { LiveSeat } from '../../client/seat/live-seat.js';
import type { Payload } from '../../game/schema/values.js';
import { Flag, LEVEL_MESSAGE } from '../../wire/frames/client-frame.js';
import type { SeatMeter } from './seat-meter.js';

/** The seats that repeat what one thinking bot does. */
export class Followers {
  private readonly seats = new Set<LiveSeat>();

  /** From now on the seat decodes only fresh frames, which it needs to learn its epoch, and counts the others. */
  add(seat: LiveSeat, meter: SeatMeter): { stop(): void } {
    const decode = seat.receive.bind(seat);
    seat.receive = (message) => {
      if (message[0] === LEVEL_MESSAGE || message[0] & Flag.fresh) decode(message);
      else meter.count(message.length);
    };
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
