import type { Listed, Paging } from '../../src/wire/messages/admin.js';

/** How the parts of the page reach the server. */
export interface AdminApi {
  read<Result>(path: string, query?: Partial<Paging>): Promise<Result>;
  /**
   * Gives an order, as in `order('DELETE /worlds/3', 'Killed world 3')`, unless the same one is under way. It then shows
   * the `news`, which should name what was done to whom, and reads the lists afresh.
   */
  order<Result>(route: string, news: string | ((result: Result) => string), body?: object): Promise<Result>;
}

/** Reads and shows one part of the page afresh. */
export type Part = () => Promise<void>;

export type Lister<Item> = (paging: Paging) => Promise<Listed<Item> & { readonly hasMore?: boolean }>;
