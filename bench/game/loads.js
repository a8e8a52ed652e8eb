const SCREEN = { width: 1920, height: 1080 };

/** `players` and `foods` are for each world. `retarget` is the share of sends on which a client picks a new target. */
export const LOADS = {
  room: { name: 'room', worlds: 1, players: 200, ...SCREEN, foods: 100, retarget: 0.05 },
  field: {
    name: 'field',
    worlds: 1,
    players: 1000,
    width: 8000,
    height: 8000,
    foods: 5000,
    view: SCREEN,
    retarget: 0.02,
  },
  many: { name: 'many', worlds: 250, players: 4, ...SCREEN, foods: 100, retarget: 0.05 },
};

for (const load of [LOADS.room, LOADS.many])
  LOADS[`${load.name}-wss`] = { ...load, name: `${load.name}-wss`, tls: true };

export const SENDS_PER_SECOND = 10;

/** `field` with this many times the area and the food. */
export function widerField(name, times, players) {
  const { field } = LOADS;
  const side = Math.round(field.width * Math.sqrt(times));
  return { ...field, name, players, width: side, height: side, foods: Math.round(field.foods * times) };
}

/** `field` with this many players, at the same density of players and food. */
export const fieldOf = (players) => widerField(`field-${players}`, players / LOADS.field.players, players);
