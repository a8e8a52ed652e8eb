export const SUITS = ['spades', 'hearts', 'diamonds', 'clubs'] as const;
export const RANKS = ['7', '8', '9', '10', 'J', 'Q', 'K', 'A'] as const;

export interface Card {
  rank: (typeof RANKS)[number];
  suit: (typeof SUITS)[number];
}

export const DECK: readonly Card[] = SUITS.flatMap((suit) => RANKS.map((rank) => ({ rank, suit })));

export const PERFECT = 31;
const THREE_OF_A_KIND = 30.5;
const POINTS = { 7: 7, 8: 8, 9: 9, 10: 10, J: 10, Q: 10, K: 10, A: 11 };

/** The points of a hand's best suit, or 30½ for three of a kind. */
export function worthOf(hand: readonly Card[]): number {
  if (hand.length === 3 && hand.every(({ rank }) => rank === hand[0].rank)) return THREE_OF_A_KIND;
  const inSuit = (wanted: Card['suit']): number =>
    hand.reduce((sum, { rank, suit }) => sum + (suit === wanted ? POINTS[rank] : 0), 0);
  return Math.max(...SUITS.map(inSuit));
}
