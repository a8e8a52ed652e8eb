import { type Clock, every } from '../../base/clock.js';

/** Checks are counted rather than time, so that a server that was held up finds nobody silent. */
const CHECKS = 4;

/** A connection, as far as its signs of life go. */
export interface Audible {
  /** Changes whenever anything arrives from the client, on any wire. */
  readonly signsOfLife: number;
  /** Asks for one. Unless `always`, a client that is sending anyway is not asked. */
  probe(always: boolean): void;
}

/**
 * Calls `tell` at each check for as long as a client has been silent for `silenceMs`, and once when it is heard again. It is
 * said again and again since a world that is recovered meanwhile takes every connection for a live one.
 */
export function watchSilence(
  clock: Clock,
  silenceMs: number,
  client: Audible,
  tell: (isHeard: boolean) => void,
): () => void {
  let heard = client.signsOfLife;
  let silentChecks = 0;
  let wasHeard = true;
  let toldHeard: boolean | undefined;
  return every(clock, silenceMs / CHECKS, () => {
    const isHeard = client.signsOfLife !== heard;
    heard = client.signsOfLife;
    silentChecks = isHeard ? 0 : silentChecks + 1;
    if (silentChecks >= CHECKS) tell((toldHeard = false));
    // One sign is not enough: a client on a choked line gets a word through now and then, and cannot play.
    else if (isHeard && wasHeard && !toldHeard) tell((toldHeard = true));
    wasHeard = isHeard;
    client.probe(!toldHeard);
  });
}
