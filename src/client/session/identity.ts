/** Where a session's token is kept between visits. Outside a browser it is kept nowhere. */
export class KeptIdentity {
  readonly #key: string;
  readonly #onlooker: boolean;

  constructor(server: URL, onlooker: boolean) {
    this.#onlooker = onlooker;
    this.#key = `tickwell ${server.host}${server.pathname}`;
  }

  /** A browser may refuse a page its storage, and the player is then a new guest at each visit. */
  #storage(which: 'sessionStorage' | 'localStorage'): Storage | undefined {
    try {
      return globalThis.document && globalThis[which];
    } catch {
      return undefined;
    }
  }

  /** This tab's token, or else the browser's. A second tab takes that only if the first is not playing as its guest. */
  recall(): { token?: string; unlessInUse?: boolean } {
    const own = this.#storage('sessionStorage')?.getItem(this.#key);
    return {
      token: own ?? this.#storage('localStorage')?.getItem(this.#key) ?? undefined,
      unlessInUse: !own && !this.#onlooker,
    };
  }

  forget(token: string | undefined): void {
    for (const which of ['sessionStorage', 'localStorage'] as const)
      if (this.#storage(which)?.getItem(this.#key) === token) this.#storage(which)?.removeItem(this.#key);
  }

  keep(token: string, forAllTabs: boolean): void {
    // A game that this tab opens next must not take the seat of the tab whose guest was only borrowed.
    if (this.#onlooker && !forAllTabs) return;
    this.#storage('sessionStorage')?.setItem(this.#key, token);
    if (forAllTabs) this.#storage('localStorage')?.setItem(this.#key, token);
  }
}
