import type { Peers } from './peers.js';

/** What one node answered, or why it did not. */
export interface NodeAnswer<Answer> {
  readonly node: string;
  readonly answer?: Answer;
  readonly error?: Error;
}

/** Things that the server can have every node do, such as report or reload. */
export class Services {
  private isOpen = false;
  private readonly byName = new Map<string, (request: never) => unknown>();

  constructor(private readonly peers: Peers) {
    peers.onQuestion('service', (_peer, name, request) =>
      this.isOpen ? this.byName.get(name)?.(request as never) : undefined,
    );
  }

  /** Until this is called, once the server has started, this node answers nothing. */
  open(): void {
    this.isOpen = true;
  }

  /** The result has every node in reach run its own `serve`. */
  add<Request, Answer>(
    name: string,
    serve: (request: Request) => Answer | Promise<Answer>,
  ): (request: Request) => Promise<NodeAnswer<Answer>[]> {
    this.byName.set(name, serve);
    return (request) =>
      Promise.all(
        this.peers.all.map((peer) =>
          peer.ask('service', name, request).then(
            (answer) => ({ node: peer.status.name, answer: answer as Answer | undefined }),
            (error: Error) => ({ node: peer.status.name, error }),
          ),
        ),
      );
  }
}
