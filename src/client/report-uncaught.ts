/** Reports an error of the user's code like any uncaught one, and lets the caller go on. */
export function reportUncaught(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}
