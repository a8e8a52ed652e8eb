import type { AdminApi } from './admin-api.js';

/** The answer is only words, in a cluster those of every node. */
const UNFINISHED = /Worlds that (are still paused|stay on their old code)/;

export const reloadGames = (admin: AdminApi): Promise<unknown> =>
  admin.order<{ message: string }>('POST /admin/reloads', ({ message }) =>
    UNFINISHED.test(message) ? { warning: message } : message,
  );
