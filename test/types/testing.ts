// Compiled by `npm run typecheck`, and never run.
import { defineGame, t } from 'tickwell';
import { startWorld, type TestSeat, type TestWorld } from 'tickwell/testing';

const game = defineGame({
  id: 'typed',
  name: 'Typed',
  seats: { max: 2 },
  options: { laps: t.int().default(3) },
  tables: {
    hands: t.table({ player: t.owner(), card: t.int().visibleTo('owner'), mark: t.int().visibleTo('nobody') }),
  },
  inputs: { bid: { chips: t.int() } },
  events: { won: { chips: t.int() } },
  services: { pay: { request: { chips: t.int() }, result: { receipt: t.string() } } },
});
const rules = game.rules({ on: { bid() {} }, onResult: { pay() {} } });

const run: TestWorld<typeof game> = await startWorld(rules, { options: { laps: 1 } });
const seat: TestSeat<typeof rules> = run.join();

run.state.hands[0].mark satisfies number;
seat.mine.hands[0].card satisfies number;
seat.heard('won')[0].chips satisfies number;
run.calls('pay')[0].request.chips satisfies number;
seat.send('bid', { chips: 1 });

// @ts-expect-error The schema alone has no rules to run.
await startWorld(game);
// @ts-expect-error No such option.
await startWorld(rules, { options: { lapse: 1 } });
// @ts-expect-error No such input.
seat.send('bet', { chips: 1 });
// @ts-expect-error A payload of the wrong type.
seat.send('bid', { chips: '1' });
// @ts-expect-error No such event.
seat.heard('lost');
// @ts-expect-error Another's card may be absent.
seat.state.hands[0].card satisfies number;
// @ts-expect-error No client has this field.
seat.mine.hands[0].mark;
// @ts-expect-error A result of the wrong shape.
run.calls('pay')[0].answer({});
// @ts-expect-error A spectator sends nothing.
run.spectator.send('bid', { chips: 1 });
