interface Asker<Tag> {
  readonly tag: Tag | undefined;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The requests that wait for an answer, by the ids that their answers carry. Its owner bounds it by `size`. */
export class PendingRequests<Tag = never> {
  readonly #askers = new Map<number, Asker<Tag>>();
  #lastId = 0;

  get size(): number {
    return this.#askers.size;
  }

  /**
   * Has `send` send a request under a new id, which is never 0. If it throws, the promise rejects and nothing waits.
   * `answered` runs within `resolve`, and so before any reaction to the promise.
   */
  ask<Value>(send: (id: number) => void, answered?: (value: Value) => void, tag?: Tag): Promise<Value> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      send(id);
      const take = (value: Value): void => {
        answered?.(value);
        resolve(value);
      };
      this.#askers.set(id, { tag, resolve: take, reject });
    });
  }

  /** An answer that nobody waits for is ignored. */
  resolve(id: number, value: unknown): void {
    this.#take(id)?.resolve(value);
  }

  reject(id: number, error: Error): void {
    this.#take(id)?.reject(error);
  }

  /** With `tag`, only the requests that were asked with it. */
  rejectAll(errorOf: () => Error, tag?: Tag): void {
    for (const [id, asker] of this.#askers) if (tag === undefined || asker.tag === tag) this.reject(id, errorOf());
  }

  #take(id: number): Asker<Tag> | undefined {
    const asker = this.#askers.get(id);
    this.#askers.delete(id);
    return asker;
  }
}
