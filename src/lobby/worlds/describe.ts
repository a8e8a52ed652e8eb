import type { DormantRow } from '../../store/queries/sleepers.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';
import type { Seating } from '../seats/seating.js';

export function describe(seating: Seating): WorldInfo {
  const { id, listing, durable, options, facts, bots, paused } = seating.world as LocalWorldHandle;
  const {
    seats,
    spectators,
    config: { key },
  } = seating;
  return {
    id: id as number,
    game: facts.schema.id,
    players: seats.size,
    bots,
    spectators: spectators.size,
    seats: facts.schema.seats.max,
    ...listing,
    options,
    durable,
    ...(key !== undefined && { key }),
    ...(paused !== undefined && { paused, open: false }),
  };
}

/** What lists say of a world that is a row alone. */
export function describeDormant({ id, game, key, asleep, summary, end_reason }: DormantRow): WorldInfo {
  const blank = {
    id,
    game,
    players: 0,
    bots: 0,
    spectators: 0,
    seats: 0,
    phase: '',
    open: true,
    options: {},
    durable: true,
  };
  const info: WorldInfo = { ...blank, ...(key !== null && { key }), ...JSON.parse(summary ?? '{}') };
  return end_reason === null
    ? { ...info, ...(asleep && { asleep: true }) }
    : { ...info, paused: end_reason, open: false };
}
