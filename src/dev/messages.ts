// What `tickwell dev` and a page's overlay say to each other, as JSON on a WebSocket.

/** A mistake in an author's code. */
export interface Fault {
  /** `build` and `upgrade`: the saved code is not served. `rule` and `page`: it is, and it failed. */
  readonly kind: 'build' | 'upgrade' | 'rule' | 'page';
  readonly message: string;
  /** As `file:line:column`: the author's own line, and then its callers. */
  readonly locations: readonly string[];
  /** The lines around the first place. That one has a `column`. */
  readonly excerpt: readonly { readonly line: number; readonly text: string; readonly column?: number }[];
}

export type ToOverlay = { readonly type: 'refresh' } | { readonly type: 'faults'; readonly faults: readonly Fault[] };

export type FromOverlay =
  | { readonly type: 'threw'; readonly message: string; readonly stack: string }
  /** A script did not load. An inline one, whose import failed, has no `src`. */
  | { readonly type: 'unloaded'; readonly src: string }
  | { readonly type: 'dismiss' }
  | { readonly type: 'end-worlds' };
