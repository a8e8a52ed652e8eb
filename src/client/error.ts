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

/** The failures of a connection that another try may not meet: it timed out, broke, or was told to come later. */
export const passing = new WeakSet<Error>();

export function failure(code: string, message: string, isPassing?: boolean): TickwellError {
  const error = new TickwellError(code, message);
  if (isPassing) passing.add(error);
  return error;
}
