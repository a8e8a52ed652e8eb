import type { InputResult } from '../../game/api/view.js';
import type { Payload } from '../../game/schema/values.js';
import type { DecodedFrame } from '../../wire/frames/client-state.js';
import type { ClientInput } from '../../wire/messages/input.js';

export const MAX_UNANSWERED = 4096;
const OK: InputResult = { ok: true };

/** Numbers a seat's one-off inputs, and settles each when the server has answered it. */
export class InputSender {
  readonly #unanswered = new Map<number, (result: InputResult) => void>();
  private lastId = 0;
  readonly #transmit: (input: ClientInput) => void;

  constructor(transmit: (input: ClientInput) => void) {
    this.#transmit = transmit;
  }

  send(name: string, payload: Payload): Promise<InputResult> {
    if (this.#unanswered.size >= MAX_UNANSWERED)
      return Promise.resolve({ ok: false, reason: 'Too many inputs are unanswered' });
    const id = this.lastId + 1;
    this.#transmit({ kind: 'input', id, name, payload });
    this.lastId = id;
    return new Promise((settle) => this.#unanswered.set(id, settle));
  }

  acknowledge({ lastInput = 0, rejections }: DecodedFrame): void {
    for (const id of this.#unanswered.keys()) {
      if (id > lastInput) return;
      this.settle(id, rejections.get(id));
    }
  }

  settle(id: number, reason: string | undefined): void {
    this.#unanswered.get(id)?.(reason === undefined ? OK : { ok: false, reason });
    this.#unanswered.delete(id);
  }

  abandonAll(reason: string): void {
    for (const id of this.#unanswered.keys()) this.settle(id, reason);
  }
}
