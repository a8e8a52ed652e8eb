import { savedName } from '../../game/schema/schema.js';
import type { Letter } from '../../world/engine/letters.js';
import { senderOf } from '../../world/engine/mail-api.js';
import { personOf } from '../../world/engine/step.js';
import type { WorldState } from '../../world/engine/world-state.js';
import type { JournalWriter } from '../../world/journal/journal-writer.js';
import type { StepRunner } from './step-runner.js';

/** Asks other worlds for seats, in the same commit as the steps that began the transfers. */
export function postRequests({
  data,
  journal,
  steps,
}: {
  data: WorldState;
  journal: JournalWriter;
  steps: StepRunner;
}): void {
  const { game } = data;
  for (const number of data.newTransfers.splice(0)) {
    const transfer = data.transfers.get(number);
    if (!transfer) continue;
    const { id, to, players, ...making } = transfer;
    const savedAs = game.schema.saved && savedName(game.schema);
    const travellers = players.flatMap(({ player, profile }) => {
      const seated = data.roster.players.get(player);
      return seated
        ? { person: personOf(seated), profile, saved: savedAs ? steps.recordAfterLeaving(seated) : undefined }
        : [];
    });
    const letter: Letter = { kind: 'request', from: senderOf(data), to, transfer: id, travellers, savedAs };
    journal.add({ kind: 'post', letter, ...making });
  }
}
