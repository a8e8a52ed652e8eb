// What `tickwell dev` and a page's overlay say to each other, as JSON on a WebSocket.

/** A mistake in an author's code. */
export interface Fault {
  /**
   * `build`, `trial` and `upgrade`: the saved code is not served. `rule` and `page`: it is, and it failed. `id`: it is
   * served as another game.
   */
  readonly kind: 'build' | 'trial' | 'upgrade' | 'rule' | 'page' | 'id';
  readonly message: string;
  /** Of an `upgrade`, the game whose world does not fit the code. */
  readonly game?: string;
  /** As `file:line:column`: the author's own line, and then its callers. */
  readonly locations: readonly string[];
  /** The lines around the first place. That one has a `column`. */
  readonly excerpt: readonly { readonly line: number; readonly text: string; readonly column?: number }[];
}

export interface FaultReport {
  readonly faults: readonly Fault[];
  /** How the worlds stand just now, in whole sentences or none. */
  readonly meanwhile: string;
}

export type ToOverlay = { readonly type: 'refresh' } | ({ readonly type: 'faults' } & FaultReport);

export type FromOverlay =
  | { readonly type: 'threw'; readonly message: string; readonly stack: string }
  /** A script did not load. An inline one, whose import failed, has no `src`. */
  | { readonly type: 'unloaded'; readonly src: string }
  | { readonly type: 'dismiss' }
  | { readonly type: 'end-worlds' };
