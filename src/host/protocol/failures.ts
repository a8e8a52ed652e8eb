import type { Ending, JournalRecord } from '../../world/journal/records.js';

/** Why a world stands still until someone mends or resumes it. */
export interface Pause {
  /** How the world ends if nobody does. */
  readonly ending: Ending;
  /**
   * Rises each time that a paused world takes its host down. At 1, none of the game's views, bots, adapters or rules
   * run. At 2, the world also goes back to its newest snapshot.
   */
  readonly caution?: number;
  /** The world had ended, and its players may have played on elsewhere. Until that is checked, it saves nothing. */
  readonly isRevived?: boolean;
}

/** What players are told. An exception's message is left out, since it may quote what the game hides from them. */
export function pauseReason({ ending, isRevived }: Pause): string {
  if (isRevived) return 'The world is being brought back';
  const isThrown = ending.cause === 'error';
  return `The world is paused. ${isThrown ? 'The game has an error that must be mended first' : ending.reason}`;
}

/** One place in a game's code that has failed in one world. */
export interface GameFailure {
  /** The same for every failure at this place. */
  readonly key: string;
  /** As the author writes it: `tick`, `on.buy`. */
  readonly rule: string;
  /** What came of it. `skipped` is for code that cannot change the world: a view, a bot, the reading of saved data. */
  readonly outcome: 'undone' | 'skipped' | 'paused' | 'ended';
  readonly message: string;
  readonly stack: string;
  /** How often it has happened since it was last reported. */
  readonly count: number;
  /** Put in the place of the journal's record of that number, this ends in the step that failed. */
  readonly record?: JournalRecord;
}
