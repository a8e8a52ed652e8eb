/** `hidden` is true when the page is left or frozen, false when it runs again, and absent for news from outside it. */
export type WatchPage = (listener: (hidden?: boolean) => void) => () => void;

const EVENTS = { pagehide: true, freeze: true, pageshow: false, resume: false, online: undefined, storage: undefined };

/** `freeze` and `resume` go to the document and do not bubble, so they are captured on their way there. */
export const watchPage: WatchPage = (listener) => {
  const hear = ({ type }: Event): void => listener(EVENTS[type as keyof typeof EVENTS]);
  const forEach = (act: typeof addEventListener | undefined): void => {
    for (const type in EVENTS) act?.(type, hear, true);
  };
  forEach(globalThis.addEventListener);
  return () => forEach(globalThis.removeEventListener);
};
