import type { Player } from 'tickwell';

/**
 * The colours that lie furthest apart in Oklab, among those bright enough for the board. Each is the furthest from those
 * before it, so a few snakes differ the most.
 */
export const COLOURS = `
  #0f0 #81f #f03 #080 #ddf #f6f #19f #db0 #b19 #f99 #0a9 #aae #17a #0ea #0c2 #c68
  #b40 #35f #f1a #0ce #e70 #a98 #fd9 #c1f #bf7 #a7f #85b #675 #891 #faf #7ff #aca`
  .trim()
  .split(/\s+/);

/** A snake from before the game dealt out colours has that of its player's number. */
export const colourOf = ({ player, colour }: { player: Player; colour?: number }): string =>
  COLOURS[colour ?? (player - 1) % COLOURS.length];
