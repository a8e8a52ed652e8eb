/** What "My games" knows of a game, beside the words of its note. */
export type Note = {
  /** In Unix time. */
  readonly deadline?: number;
  readonly opponent?: string;
  /** It is the player's move, or there is a result that they have not seen. */
  readonly wantsAttention?: boolean;
};
