import type { TerminalView } from 'tickwell/client';
import { cellMarks, drawMarks, WAYS } from '../arena/terminal-map.js';
import { arenaOpen, MASS, radiusOf, totalMass } from './game.js';
import { firstOf, middleOf, type Point, sightOf, step } from './motion.js';

const AIM = 500;

export default {
  game: arenaOpen,
  needs: { columns: 40, rows: 12 },
  open(seat) {
    let middle: Point = { x: 0, y: 0 };
    seat.predict(step);
    return {
      draw(columns, rows) {
        const { cells, foods, pellets, viruses, leaders, players, globals } = seat.interpolated();
        const followed = seat.player ?? firstOf(leaders)?.player;
        const own = cells.filter(({ player }) => player === followed);
        if (own.length) middle = middleOf(own);
        const { long: width, short: height } = sightOf(own);
        const marks = [
          ...[...foods, ...pellets].map((food) => ({ ...food, mark: '.' })),
          ...viruses.map((virus) => ({ ...virus, radius: radiusOf(MASS.virus), mark: '*' })),
          ...cellMarks(cells, followed),
        ];
        const box = { x: middle.x - width / 2, y: middle.y - height / 2, width, height };
        const playing = own.length
          ? `Mass ${totalMass(own)}, place ${players[0]?.rank} of ${globals.playing}. Arrows steer, x splits, e ejects`
          : 'You were eaten. Press Enter to play again';
        return `${drawMarks(marks, box, columns, rows - 1)}\n${seat.player ? playing : `Players: ${globals.playing}`}`;
      },
      key(name) {
        const way = WAYS[name];
        if (way) seat.control({ x: way[0] * AIM, y: way[1] * AIM });
        if (name === 'x') seat.send('split');
        if (name === 'e') seat.send('eject');
        if (name === 'enter') seat.send('respawn');
      },
    };
  },
} satisfies TerminalView<typeof arenaOpen>;
