import type { Listed, Paging } from '../../src/wire/messages/admin.js';

/** What was done to whom. A `warning` is for an order that has left something undone. */
export type News<Result> = string | ((result: Result) => string | { readonly warning: string });

/** How the parts of the page reach the server. */
export interface AdminApi {
  read<Result>(path: string, query?: Partial<Paging>): Promise<Result>;
  /**
   * Gives an order, as in `order('DELETE /worlds/3', 'Killed world 3')`, unless the same one is under way. It then shows
   * the `news`, which should name what was done to whom, and reads the lists afresh.
   */
  order<Result>(route: string, news: News<Result>, body?: object): Promise<Result>;
  /** Has the browser save a file under this name. */
  download(path: string, name: string): Promise<void>;
}

/** Reads and shows one part of the page afresh. */
export type Part = () => Promise<void>;

export type Lister<Item> = (paging: Paging) => Promise<Listed<Item> & { readonly hasMore?: boolean }>;
