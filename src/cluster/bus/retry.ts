import { LobbyError } from '../../lobby/errors.js';
import { codeOf } from '../errors.js';
import type { Peers } from './peers.js';

/** How long a command waits for a world or a node to be back. A failover takes a few seconds of this. */
export const PATIENCE_MS = 30_000;
const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 250;

/** Asks again while the node to ask is changing. With `once`, not if the question may have been acted on. */
export async function withRetries<Answer>(peers: Peers, ask: () => Promise<Answer>, once = false): Promise<Answer> {
  const { clock } = peers;
  const giveUpAt = clock.now() + PATIENCE_MS;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(LONGEST_PAUSE_MS, pause * 2)) {
    try {
      return await ask();
    } catch (error) {
      const code = codeOf(error);
      if (code !== 'moved' && (once || code !== 'unavailable')) throw error;
      if (peers.isClosed || clock.now() >= giveUpAt)
        throw new LobbyError('unavailable', 'No node of the cluster can serve this just now');
    }
    await new Promise<void>((resolve) => clock.after(pause, resolve));
  }
}
