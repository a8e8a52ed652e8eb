/** What the handler of an input returns. */
export type Answer = { reject: string } | undefined;
