/** For `games`: `pair` has two seats, `gallery` two and room to watch, and `mute` five and no text mode. */
export const PARLOURS = import.meta.dirname;
