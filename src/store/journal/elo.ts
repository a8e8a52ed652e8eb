export const FIRST_RATING = 1000;
/** The most that one result can move a rating. */
const MOST_CHANGE = 32;
/** A player who is rated this much higher is expected to win ten times as often. */
const TENFOLD = 400;

/**
 * How far a result moves each player's Elo rating. A lower `place` is better, and equal places tie. With more than two
 * players, each has the mean of their duels with all the others.
 */
export function ratingChanges(players: readonly { rating: number; place: number }[]): number[] {
  return players.map((player) => {
    let surprise = 0;
    for (const other of players) {
      const expected = 1 / (1 + 10 ** ((other.rating - player.rating) / TENFOLD));
      surprise += (1 + Math.sign(other.place - player.place)) / 2 - expected;
    }
    return (MOST_CHANGE * surprise) / (players.length - 1);
  });
}
