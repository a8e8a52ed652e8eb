/** A command that failed. Programs go by `code`, such as `'world-full'`; the message is for people. */
export class TickwellError extends Error {
  override readonly name = 'TickwellError';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
