import { expect, test } from 'vitest';
import { GAMES, serverOfEveryGame } from '../support/browser/every-game.js';
import { firefox } from '../support/browser/firefox.js';
import { until } from '../support/until.js';

test('in Firefox, every game keeps its seat through a page reload, Back and Forward', {
  timeout: 400_000,
}, async (context) => {
  const page = await firefox(context);
  const { server, sessions, worldOf, peopleIn } = await serverOfEveryGame();
  for (const game of GAMES) {
    await page.goto(`${server.url}/games/${game}/`);
    const world = await worldOf(game);
    const seats = await peopleIn(world);
    let last: string | undefined;
    async function expectBack() {
      ({ id: last } = await until(async () =>
        (await sessions()).find((session) => session.id !== last && session.world === world),
      ));
      await until(async () => (await peopleIn(world))[0].connected);
      expect([game, await peopleIn(world)]).toEqual([game, seats]);
    }
    const away = () => until(async () => !(await peopleIn(world))[0].connected);

    await expectBack();
    await page.reload();
    await expectBack();
    await page.goto(`${server.url}/healthz`);
    await away();
    await page.goBack();
    await expectBack();
    await page.goForward();
    await away();
    await page.goBack();
    await expectBack();
  }
});
