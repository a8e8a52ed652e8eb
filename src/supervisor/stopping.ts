import { Refused } from '../host/protocol/messages.js';
import type { Ending } from '../world/journal/records.js';

export const STOPPED: Ending = { cause: 'killed', reason: 'The server is stopping' };
export const stopping = (): Refused => new Refused({ cause: 'stopping', message: STOPPED.reason });
