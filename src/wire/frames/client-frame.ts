/**
 * The first byte of a binary message from the server. A frame has some of the flags below, and its sections follow in
 * their order. Cells are named by their place in the client's own list, so a frame tells nothing of other audiences.
 */
export const Flag = {
  /** The client drops every cell. Its whole view follows. */
  fresh: 1,
  /** Tick and time are given. Otherwise they are one tick on. */
  clock: 2,
  /** Which cells the client keeps, and how many it gains. */
  view: 4,
  /** The newest one-off input that was handled, and the rejections up to it. */
  inputs: 8,
  /** The newest controls that were stepped. */
  controls: 16,
  events: 32,
} as const;

/** The first byte of the message that holds a world's level. */
export const LEVEL_MESSAGE = 0x80;
