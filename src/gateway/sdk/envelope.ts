import { WireError } from '../../wire/codecs/bits.js';

/** What every request of an SDK client must have, so that it can be answered. */
export interface Envelope {
  readonly id: number;
  readonly command?: unknown;
}

/** Throws a `WireError` for a text that is no request. */
export function envelopeOf(json: string): Envelope {
  let request: Envelope | null;
  try {
    request = JSON.parse(json);
  } catch (error) {
    throw new WireError((error as Error).message);
  }
  if (request && Number.isSafeInteger(request.id)) return request;
  throw new WireError('A request must be a JSON object with a whole number as its id');
}
