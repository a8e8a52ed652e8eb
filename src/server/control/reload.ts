import { messageOf } from '../../base/errors.js';
import { LobbyError } from '../../lobby/errors.js';
import type { GameError } from '../../supervisor/game-error.js';
import type { ReloadSummary } from '../../supervisor/reload.js';
import type { Topology } from '../topology.js';
import { describeReload } from './commands.js';

type Games = readonly string[] | undefined;
type Result = { readonly done: string } | { readonly refused: string; readonly detail?: string };

/** The result has every node build the games from its own files, and says in words what each did. It fails if any did. */
export function reloadEverywhere(
  topology: Topology,
  reload: (games: Games) => Promise<ReloadSummary>,
): (games?: Games) => Promise<string> {
  const askAll = topology.everywhere('reload', (games: Games) =>
    reload(games).then<Result, Result>(
      (summary) => ({ done: describeReload(summary) }),
      (error: GameError) => ({ refused: messageOf(error), detail: error.detail }),
    ),
  );
  return async (games) => {
    const outcomes = await askAll(games);
    const results = outcomes.map(
      ({ answer, error }): Result => answer ?? { refused: error?.message ?? 'It is starting' },
    );
    const texts = results.map((result) => ('done' in result ? result.done : result.refused));
    const message =
      texts.length === 1 ? texts[0] : texts.map((text, i) => `Node ${outcomes[i].node}: ${text}.`).join(' ');
    const refusal = results.find((result) => 'refused' in result);
    if (!refusal) return message;
    throw Object.assign(new LobbyError('reload-refused', message), { detail: refusal.detail });
  };
}
