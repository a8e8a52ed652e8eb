import { bot } from './bot.js';
import { BEATS, HANDS, rps } from './game.js';

export default rps.rules({
  on: {
    play(world, player, { hand }) {
      const { globals } = world;
      const machine = world.random.pick(HANDS);
      if (BEATS[machine] === hand) globals.machineScore++;
      if (BEATS[hand] === machine) {
        globals.playerScore++;
        world.score(player, 1);
      }
      world.emit('round', {
        machine,
        player: hand,
        machineScore: globals.machineScore,
        playerScore: globals.playerScore,
      });
    },
  },

  leave({ globals }) {
    globals.machineScore = 0;
    globals.playerScore = 0;
  },

  bot,

  text: {
    open: (client) => ({
      receive(datagram) {
        for (const letter of datagram) {
          const hand = HANDS.find((name) => name[0] === letter);
          if (hand) client.send('play', { hand });
        }
      },
      events: {
        round({ machine, player, machineScore, playerScore }) {
          const result = machine === player ? 'Tie!' : `score: ${machineScore}-${playerScore}`;
          client.write(`${machine[0]}${player[0]} ${result}\n`);
        },
      },
      close: () => client.write('Nice playing with you. Bye!\n'),
    }),
  },
});
