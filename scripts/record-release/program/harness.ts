import { loadReplay, restoreWorld, startWorld, type TestSeat, type TestWorld } from 'tickwell/testing';
import auction from './games/auction/game.js';
import quarry from './games/quarry/game.js';

/** Does what an author's tests do, with a fixed seed, and reports the outcome. */
export async function runHarness(replayFile: string) {
  const run: TestWorld<typeof quarry> = await startWorld(quarry, { seed: 5, bots: 0, options: { depth: 3 } });
  const miner: TestSeat<typeof quarry> = await run.admit({ name: 'ada', saved: { gold: 10 } });
  miner.hold({ toX: 120, rest: false });
  run.tick(5);
  miner.send('dig', { reach: 300 });
  run.advance(200);
  run.send('proclaim', { motto: 'Deeper' });
  run.stage((world) => world.tables.carts.clear());
  const [text, feed] = [miner.openText(), run.spectator.openAdapter('/quarry-feed')];
  text.send('look');
  run.tick();
  const received = [text.received[0], feed.received[0]];
  run.recover();
  await run.checkDeterminism();

  const sale = await startWorld(auction);
  sale.join().send('bid', { amount: 4 });
  sale.calls('charge')[0].answer({ receipt: 'By hand' });
  return {
    dug: miner.heard('dug'),
    received,
    scores: run.scores,
    saved: run.saved.get(miner.account),
    restored: (await restoreWorld(quarry, run.save())).state.rocks,
    sale: sale.state,
    replayed: (await loadReplay(quarry, replayFile)).state.miners,
  };
}
